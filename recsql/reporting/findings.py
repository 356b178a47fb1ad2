"""The verdict on the lists, joined by findings on ratings, floors, the gate and the clusters."""

from dataclasses import dataclass

from recsql.evaluation.verdict import Outcome, verdict
from recsql.reporting.comparison import Comparison, Row, compare, figure

FEWEST_TO_JUDGE = 50

_METHODS = ["model", "recent best sellers", "own history", "popularity", "recommend everything"]
_METHODS += ["no gate", "one cluster"]
_RIVALS = {
    "recommend everything": "recommending everything",
    "no gate": "a single threshold",
    "one cluster": "a single cluster",
}
_SCOPED_COLUMNS = ["ndcg{}", "lead{}", "lead{}_se", "test_users{}"]
_SUBJECTS = {
    "Ratings": ("At predicting ratings", "the model"),
    "Likes": ("At picking out liked items", "the model"),
    "Gate": ("With the same predictions", "the gate"),
    "Clusters": ("In the gate", "the clustering"),
}
_SENTENCES: dict[Outcome, str] = {
    "better": "{where}, {ours} beats {rival}",
    "same": "{where}, there is no clear difference between {ours} and {rival}",
    "worse": "{where}, {ours} loses to {rival}",
    "unknown": "{where}, too few users were tested to compare {ours} with {rival}",
}


@dataclass(frozen=True)
class Finding:
    topic: str
    outcome: Outcome
    words: str
    figures: str = ""
    column: str = ""  # of the evaluation, if the page draws it

    def __str__(self) -> str:
        return f"{self.words}: {self.figures}." if self.figures else f"{self.words}."


_NOTHING = Finding("", "unknown", "The evaluation has no measure to judge the model by")


@dataclass(frozen=True)
class Judgement:
    """`setting` and `lists` are empty if no lists were measured."""

    headline: str
    setting: str
    lists: list[Finding]
    findings: list[Finding]
    rows: list[Row]


def judge(model: Row, evaluation: list[Row]) -> Judgement:
    """`evaluation` has a row for each method. The headline leaves out no loss."""
    rows = {row["method"]: row for row in evaluation}
    in_order = [rows[name] for name in dict.fromkeys([*_METHODS, *rows]) if name in rows]
    tested, options = rows["model"]["test_ratings"], model["options"]
    if tested < FEWEST_TO_JUDGE:
        headline = f"There is too little data to judge the model: {tested} rows could be tested."
        return Judgement(headline, "", [], [], in_order)
    findings = _on_ratings(rows, options) + _on_floors(rows["model"], options)
    findings += _on_the_gate(rows, options)
    findings.sort(key=lambda finding: finding.outcome != "worse")
    found = verdict(evaluation)
    lists = _on_lists(evaluation, rows["model"]) if found else []
    first, *others = lists + findings or [_NOTHING]
    leading = [first, *(finding for finding in others if finding.outcome == "worse")]
    headline = " ".join(f"{finding.words}." for finding in leading)
    return Judgement(headline, found.setting if found else "", lists, findings, in_order)


def _on_lists(evaluation: list[Row], ours: Row) -> list[Finding]:
    """The lists as they are served and, where users repeat, new items and repeats apart."""
    scopes = {"": "Lists"}
    if ours["test_users_repeat"]:
        scopes = {"": "Lists", "_new": "New items"} if ours["include_rated"] else {"": "New items"}
        scopes["_repeat"] = "Repeats"
    findings = []
    for suffix, topic in scopes.items():
        columns = {name.format(""): name.format(suffix) for name in _SCOPED_COLUMNS}
        rows = [row | {name: row[scoped] for name, scoped in columns.items()} for row in evaluation]
        if found := verdict(rows):
            words, _, figures = found.headline.removesuffix(".").partition(": ")
            if suffix:
                words = f"On {topic.lower()}, {words[0].lower()}{words[1:]}"
            findings.append(Finding(topic, found.outcome, words, figures, columns["ndcg"]))
    return findings


def _on_ratings(rows: dict[str, Row], options: Row) -> list[Finding]:
    # Under a floor the model gives up F1 on purpose, for what the floor asks.
    likes = "precision" if options["min_precision"] else "f1"
    rivals = ["recommend everything"] + ([] if options["min_precision"] else ["popularity"])
    comparisons = {
        "Ratings": compare(rows, "rmse", ["recommend everything"]),
        "Likes": compare(rows, likes, rivals),
    }
    return [_finding(topic, found) for topic, found in comparisons.items() if found]


def _on_the_gate(rows: dict[str, Row], options: Row) -> list[Finding]:
    """On what the thresholds were chosen to maximise, unless the gate harms the lists."""
    ours, objective = rows["model"], _objective(options)
    if ours.get(objective) is None or "no gate" not in rows:
        return []
    findings = []
    parts = {"Gate": ["no gate"], "Clusters": ["one cluster", "random clusters"]}
    for topic, controls in parts.items():
        verdicts, lists = compare(rows, objective, controls), compare(rows, "ndcg", controls)
        losses = [found for found in (verdicts, lists) if found and found.outcome == "worse"]
        if losses:
            findings.append(_finding(topic, losses[0]))
        elif ours["alpha"] == ours["beta"]:
            findings.append(Finding(topic, "same", _why_unused(topic, options)))
        elif verdicts:
            findings.append(_finding(topic, verdicts))
        else:
            words = f"With {' or '.join(controls)}, the floor could not be promised"
            findings.append(Finding(topic, "better", words))
    return findings


def _objective(options: Row) -> str:
    """Under one floor, the thresholds were chosen for the other measure."""
    free = [name for name in ("precision", "recall") if options[f"min_{name}"] is None]
    return options["objective"] or (free[0] if len(free) == 1 else "f1")


def _on_floors(ours: Row, options: Row) -> list[Finding]:
    findings = []
    for measure in ("precision", "recall"):
        floor, reached = options[f"min_{measure}"], ours.get(measure)
        if floor is not None and reached is not None:
            held = reached >= floor
            words = f"The {measure} floor of {floor:g} {'held' if held else 'was missed'}"
            figures = f"{measure} was {figure(reached)}"
            findings.append(Finding("Floor", "better" if held else "worse", words, figures))
    return findings


def _finding(topic: str, found: Comparison) -> Finding:
    where, ours = _SUBJECTS[topic]
    rival = "the overall mean" if topic == "Ratings" else _RIVALS.get(found.control, found.control)
    words = _SENTENCES[found.outcome].format(where=where, ours=ours, rival=rival)
    return Finding(topic, found.outcome, words, str(found))


def _why_unused(topic: str, options: Row) -> str:
    if topic == "Clusters":
        return "The clusters describe the users, but play no part in the gate"
    if options["gate"] == "never":
        return "The gate is turned off: a single threshold decides"
    return "The gate adds nothing: tuning kept a single threshold"
