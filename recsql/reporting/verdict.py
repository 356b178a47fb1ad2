"""What an evaluation says about the model and its controls, in plain words."""

from dataclasses import dataclass

from recsql.reporting.comparison import Comparison, Outcome, Row, compare, figure

FEWEST_TO_JUDGE = 50
STANDARD_ERRORS = 2.0
# The gate's controls share the model's predictions, so most of the noise cancels.
PAIRED_STANDARD_ERRORS = 1.0

_METHODS = ["model", "popularity", "recommend everything", "no gate", "one cluster"]
_RIVALS = {"recommend everything": "recommending everything", "one cluster": "a single cluster"}
_SENTENCES: dict[str, dict[Outcome, str]] = {
    "Lists": {
        "better": "The lists beat the best-seller list",
        "same": "The lists are no clear gain on the best-seller list",
        "worse": "The best-seller list beats the model's lists",
    },
    "Ratings": {
        "better": "Predicted ratings are closer than the overall mean",
        "same": "Predicted ratings are no clear gain on the overall mean",
        "worse": "The overall mean is closer than the predicted ratings",
    },
    "Likes": {
        "better": "The model picks out liked items better than {rival}",
        "same": "At picking out liked items, the model is no clear gain on {rival}",
        "worse": "The model picks out liked items worse than {rival}",
    },
    "Gate": {
        "better": "The gate beats a single threshold",
        "same": "The gate adds nothing clear to a single threshold",
        "worse": "A single threshold beats the gate",
    },
    "Clusters": {
        "better": "In the gate, the clusters beat {rival}",
        "same": "In the gate, the clusters add nothing clear to {rival}",
        "worse": "In the gate, the clusters do worse than {rival}",
    },
}


@dataclass(frozen=True)
class Finding:
    topic: str
    outcome: Outcome
    text: str


@dataclass(frozen=True)
class Verdict:
    headline: str
    findings: list[Finding]
    rows: list[Row]


def judge(model: Row, evaluation: list[Row]) -> Verdict:
    """`model` is the row of report/model.sql, and `evaluation` has a row for each method."""
    rows = {row["method"]: row for row in evaluation}
    in_order = [rows[name] for name in dict.fromkeys([*_METHODS, *rows]) if name in rows]
    tested = rows["model"]["test_ratings"]
    if tested < FEWEST_TO_JUDGE:
        headline = f"There are too few ratings to judge the model: {tested} could be tested."
        return Verdict(headline, [], in_order)
    options, users = model["options"], min(model["users"], tested)
    simple = _against_simple_rules(rows, options, tested, users)
    parts = _against_simpler_gates(rows, model, tested, users)
    floors = _floors(rows["model"], options)
    sentences = [_on_simple_rules(simple), _on_parts(parts)]
    sentences += [finding.text for finding in floors if finding.outcome == "worse"]
    return Verdict(" ".join(filter(None, sentences)), simple + floors + parts, in_order)


def _against_simple_rules(
    rows: dict[str, Row], options: Row, tested: int, users: int
) -> list[Finding]:
    # Under a floor the model gives up F1 on purpose, for what the floor asks.
    likes = "precision" if options["min_precision"] else "f1"
    rivals = ["recommend everything"] + ([] if options["min_precision"] else ["popularity"])
    comparisons = {
        "Lists": compare(rows, "ndcg", ["popularity"], users, STANDARD_ERRORS),
        "Ratings": compare(rows, "rmse", ["recommend everything"], tested, STANDARD_ERRORS),
        "Likes": compare(rows, likes, rivals, tested, STANDARD_ERRORS),
    }
    return [_finding(topic, found) for topic, found in comparisons.items() if found]


def _against_simpler_gates(
    rows: dict[str, Row], model: Row, tested: int, users: int
) -> list[Finding]:
    """On what the thresholds were chosen to maximise, unless the gate harms the lists."""
    ours, objective = rows["model"], model["objective"]
    if ours.get(objective) is None or "no gate" not in rows:
        return []
    unused = ours["alpha"] == ours["beta"]
    findings = []
    for topic, controls in {
        "Gate": ["no gate"],
        "Clusters": ["one cluster", "random clusters"],
    }.items():
        verdicts = compare(rows, objective, controls, tested, PAIRED_STANDARD_ERRORS)
        lists = compare(rows, "ndcg", controls, users, PAIRED_STANDARD_ERRORS)
        losses = [found for found in (verdicts, lists) if found and found.outcome == "worse"]
        if losses:
            findings.append(_finding(topic, losses[0]))
        elif unused:
            findings.append(Finding(topic, "same", _why_unused(topic, model["options"])))
        elif verdicts:
            findings.append(_finding(topic, verdicts))
        else:
            text = f"With {' or '.join(controls)}, the floor could not be promised."
            findings.append(Finding(topic, "better", text))
    return findings


def _floors(ours: Row, options: Row) -> list[Finding]:
    findings = []
    for measure in ("precision", "recall"):
        floor, reached = options[f"min_{measure}"], ours.get(measure)
        if floor is not None and reached is not None:
            held = reached >= floor
            text = f"The {measure} floor of {floor:g} {'held' if held else 'was missed'}: "
            text += f"{measure} was {figure(reached)}."
            findings.append(Finding("Floor", "better" if held else "worse", text))
    return findings


def _finding(topic: str, found: Comparison) -> Finding:
    rival = _RIVALS.get(found.control, found.control)
    sentence = _SENTENCES[topic][found.outcome].format(rival=rival)
    return Finding(topic, found.outcome, f"{sentence}: {found}.")


def _why_unused(topic: str, options: Row) -> str:
    if topic == "Clusters":
        return "The clusters describe the users, but add nothing to the lists."
    if options["gate"] == "never":
        return "The gate is turned off: a single threshold decides."
    return "The gate adds nothing: tuning kept a single threshold."


def _on_simple_rules(findings: list[Finding]) -> str:
    better, same, worse = (_topics(findings, outcome) for outcome in ("better", "same", "worse"))
    if worse:
        return f"A simple control beats the model on {worse}."
    if not better:
        return "The model is not shown to beat the simple controls."
    if same:
        return f"The model beats the simple controls on {better}, but not clearly on {same}."
    return f"The model beats the simple controls on {better}."


def _on_parts(findings: list[Finding]) -> str:
    outcomes = {finding.topic: finding.outcome for finding in findings}
    if set(outcomes.values()) == {"same"}:
        return "The gate and the clusters add nothing here."
    if set(outcomes.values()) == {"better"}:
        return "The gate and the clusters both help."
    if not outcomes:
        return ""
    gate = {"better": "helps", "same": "adds nothing", "worse": "does harm"}
    clusters = {"better": "help", "same": "add nothing", "worse": "lose to a control"}
    return f"The gate {gate[outcomes['Gate']]}; the clusters {clusters[outcomes['Clusters']]}."


def _topics(findings: list[Finding], outcome: Outcome) -> str:
    names = [finding.topic.lower() for finding in findings if finding.outcome == outcome]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
