"""Whether the model's lists or a rival's won an evaluation, in plain words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from recsql.evaluation.times import in_words

Outcome = Literal["better", "same", "worse", "unknown"]
Row = Mapping[str, Any]

STANDARD_ERRORS = 2.0
FEWEST_USERS = 10

# Among rivals that tie, the simplest is named.
_RIVALS = {
    "popularity": "the all-time best sellers",
    "recent best sellers": "recent best sellers",
    "own history": "each user's own recent items",
}
_SENTENCES = {
    "better": "the model beats {rival}",
    "worse": "{rival} beat the model",
    "behind": "{rival} are ahead of the model, though within the noise",
    "same": "there is no clear difference between the model and {rival}",
    "unknown": "too few users could be tested to compare the model with {rival}",
}
_SETTINGS = {
    "time": "Trained on everything up to {cutoff}, and tested on {users} from then to {test_end}.",
    "last": "Tested on the last step of {users}, after training on the steps before it.",
    "given": "Tested on the given rows of {users}.",
}
_SHUFFLED = "Tested on a {split} split of {users}, which says little about later events."


@dataclass(frozen=True)
class Verdict:
    """`outcome` is the model's against `rival`, the strongest. `details` part new from repeat."""

    outcome: Outcome
    rival: str
    rival_leads: bool
    headline: str
    setting: str
    details: list[str]

    def __str__(self) -> str:
        return "\n".join([self.headline, self.setting, *self.details])


def outcome(lead: float | None, lead_se: float | None) -> Outcome:
    """What the model's lead over another method amounts to."""
    if lead is None or lead_se is None:
        return "unknown"
    if abs(lead) <= STANDARD_ERRORS * lead_se:
        return "same"
    return "better" if lead > 0 else "worse"


def verdict(evaluation: Sequence[Row]) -> Verdict | None:
    """From one evaluation's rows in `recsql.evaluations`. None if no rival's lists are there."""
    rows = {row["method"]: row for row in evaluation}
    main = _comparison(rows, "")
    if main is None:
        return None
    result, rival, sentence = main
    model = rows["model"]
    details = []
    if model["test_users_repeat"]:
        for scope, label in (("new", "items new to the user"), ("repeat", "repeats")):
            if apart := _comparison(rows, f"_{scope}"):
                details.append(f"On {label}, {apart[2]}")
    headline = sentence[0].upper() + sentence[1:]
    return Verdict(result, rival, rows[rival]["lead"] < 0, headline, _setting(model), details)


def _comparison(rows: Mapping[str, Row], scope: str) -> tuple[Outcome, str, str] | None:
    """The outcome, the strongest rival and a sentence, for the columns with this suffix."""
    leads = {name: rows.get(name, {}).get(f"lead{scope}") for name in _RIVALS}
    known = {name: round(lead, 9) for name, lead in leads.items() if lead is not None}
    if not known:
        return None
    rival = min(known, key=known.__getitem__)
    model, lead, error = rows["model"], known[rival], rows[rival][f"lead{scope}_se"]
    result = outcome(lead, error) if model[f"test_users{scope}"] >= FEWEST_USERS else "unknown"
    words = _SENTENCES["behind" if result == "same" and lead < 0 else result]
    ours, theirs = model[f"ndcg{scope}"], rows[rival][f"ndcg{scope}"]
    figures = f"nDCG@{model['n']} is {ours:.3f} for the model and {theirs:.3f} for the rival"
    if result != "unknown":
        figures += f", a gap of {abs(lead):.3f} ± {error:.3f}"
    return result, rival, f"{words.format(rival=_RIVALS[rival])}: {figures}."


def _setting(model: Row) -> str:
    times = {name: in_words(model[name]) for name in ("cutoff", "test_end") if model[name]}
    users = f"{model['test_users']:,} {'user' if model['test_users'] == 1 else 'users'}"
    text = _SETTINGS.get(model["split"], _SHUFFLED).format(
        users=users, split=model["split"], **times
    )
    counted = "Repeats count too." if model["include_rated"] else "Only items new to a user count."
    return f"{text} {counted}" if model["test_users_repeat"] else text
