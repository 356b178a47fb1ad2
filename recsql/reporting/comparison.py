"""Whether the model or a control is ahead on one measure, by more than chance would explain."""

import math
from dataclasses import dataclass
from typing import Any, Literal

Row = dict[str, Any]
Outcome = Literal["better", "same", "worse"]

LABELS = {
    "ndcg": "nDCG",
    "coverage": "coverage",
    "rmse": "RMSE",
    "mae": "MAE",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
}
_ERRORS = ("rmse", "mae")


@dataclass(frozen=True)
class Comparison:
    measure: str
    control: str
    ours: float
    theirs: float
    margin: float

    @property
    def outcome(self) -> Outcome:
        lead = merit(self.measure, self.ours) - merit(self.measure, self.theirs)
        if abs(lead) <= self.margin:
            return "same"
        return "better" if lead > 0 else "worse"

    def __str__(self) -> str:
        return f"{LABELS[self.measure]} {figure(self.ours)} against {figure(self.theirs)}"


def compare(
    rows: dict[str, Row], measure: str, controls: list[str], cases: int, standard_errors: float
) -> Comparison | None:
    """The model against the strongest of `controls`, if both have the measure.

    Over n independent cases, the standard error is taken as √(v (1 − v) / n) for a measure v
    between 0 and 1, which is the most that a mean of such values can have, and v / √(2 n) for an
    error. v is midway between the two figures.
    """
    values = {name: rows.get(name, {}).get(measure) for name in ["model", *controls]}
    known = {name: value for name, value in values.items() if value is not None}
    ours = known.pop("model", None)
    if ours is None or not known:
        return None
    control = max(known, key=lambda name: merit(measure, known[name]))
    middle = (ours + known[control]) / 2
    variance = middle**2 / 2 if measure in _ERRORS else max(middle * (1 - middle), 0)
    margin = standard_errors * math.sqrt(variance / cases)
    return Comparison(measure, control, ours, known[control], margin)


def merit(measure: str, value: float) -> float:
    """The value, turned so that more is better."""
    return -value if measure in _ERRORS else value


def figure(value: float) -> str:
    return f"{value:.4f}" if 0 < abs(value) < 0.1 else f"{value:.3f}"
