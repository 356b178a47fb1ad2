"""Whether the model or a control is ahead on one measure, by more than chance would explain."""

import math
from dataclasses import dataclass
from typing import Any

from recsql.evaluation.verdict import Outcome, outcome

Row = dict[str, Any]

# Each measure's name, and what it means.
MEASURES = {
    "ndcg": (
        "nDCG",
        "scores a list from 0 to 1 by how high it put the items that the user then chose.",
    ),
    "hit_rate": ("hit rate", "is the share of users whose list held at least one such item."),
    "coverage": ("coverage", "is the share of all items that are in someone's list."),
    "rmse": ("RMSE", "is the typical error of a predicted rating; big misses count more."),
    "mae": ("MAE", "is the average error of a predicted rating."),
    "precision": ("precision", "is the share of the items that passed the gate that were liked."),
    "recall": ("recall", "is the share of the liked items that passed the gate."),
    "f1": ("F1", "is high only when precision and recall both are."),
}
_ERRORS = ("rmse", "mae")


@dataclass(frozen=True)
class Comparison:
    measure: str
    control: str
    ours: float
    theirs: float
    standard_error: float

    @property
    def outcome(self) -> Outcome:
        lead = merit(self.measure, self.ours) - merit(self.measure, self.theirs)
        # Equal lists have no noise, but their scores may differ by rounding.
        return outcome(round(lead, 4), self.standard_error)

    def __str__(self) -> str:
        return f"{MEASURES[self.measure][0]} {figure(self.ours)} against {figure(self.theirs)}"


def compare(rows: dict[str, Row], measure: str, controls: list[str]) -> Comparison | None:
    """The model against the strongest of `controls`, if both have the measure.

    The evaluation gives the standard error of a gap in nDCG. For the other measures, over n test
    ratings, it is taken as √(v (1 − v) / n) for a measure v between 0 and 1, which is the most
    that a mean of such values can have, and v / √(2 n) for an error.
    v is midway between the two figures.
    """
    values = {name: rows.get(name, {}).get(measure) for name in ["model", *controls]}
    known = {name: value for name, value in values.items() if value is not None}
    ours = known.pop("model", None)
    if ours is None or not known:
        return None
    control = max(known, key=lambda name: merit(measure, known[name]))
    middle = (ours + known[control]) / 2
    variance = middle**2 / 2 if measure in _ERRORS else max(middle * (1 - middle), 0)
    rough = math.sqrt(variance / rows["model"]["test_ratings"])
    error = rows[control]["lead_se"] if measure == "ndcg" else rough
    return Comparison(measure, control, ours, known[control], error)


def merit(measure: str, value: float) -> float:
    """The value, turned so that more is better."""
    return -value if measure in _ERRORS else value


def figure(value: float) -> str:
    return f"{value:.4f}" if 0 < abs(value) < 0.1 else f"{value:.3f}"
