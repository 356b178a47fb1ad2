"""The options of the gate. It works in SQL on a bounded sample, so it has no memory to estimate."""

from dataclasses import dataclass

from recsql.runtime.options import Options, option


@dataclass(frozen=True)
class GateOptions(Options):
    liked_from: float | None = option(
        None, float, "The lowest rating that means liked; by default 3/4 up the scale."
    )
    min_precision: float | None = option(
        None, float, "The share of recommendations that must be liked.", low=0, high=1
    )
    min_recall: float | None = option(
        None, float, "The share of liked items that must pass the gate.", low=0, high=1
    )
    objective: str | None = option(
        None,
        str,
        "What the thresholds maximise; by default f1, or under a floor the other measure.",
        choices=["f1", "recall", "precision"],
    )
    gate: str = option(
        "auto",
        str,
        "Whether clusters take part in the gate; auto if they help on held-out ratings.",
        choices=["auto", "always", "never"],
    )
