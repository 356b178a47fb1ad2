"""What a predictor hands to SQL. Every predictor has this one form:

    rating = curve(offset + user_bias + item_bias + user_factors · item_factors + neighbour term)

A user or item that the model has never seen counts as zeros, so a predictor centres its
parameters to make that a good guess.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from recsql.kernels.arrays import Floats, Neighbours, Side


class Curve(NamedTuple):
    """Ratings at evenly spaced points from `start` to `stop`: linear between, flat outside."""

    start: float
    stop: float
    ratings: list[float]


class Vote(NamedTuple):
    """The k-NN term, over the neighbours that have a rating for the pair.

    Centred, it adds Σ w·(r − offset − biases) / (Σ w + damping). Otherwise Σ w·r / Σ w replaces
    the whole estimate, provided that two or more neighbours vote.
    """

    side: Side
    neighbours: Neighbours
    centred: bool
    damping: float


class Step(NamedTuple):
    """One epoch or sweep of a training curve."""

    step: int
    train_rmse: float | None
    held_out_rmse: float | None


@dataclass(frozen=True)
class Fitted:
    offset: float
    user_bias: Floats
    item_bias: Floats
    user_factors: Floats | None = None
    item_factors: Floats | None = None
    vote: Vote | None = None
    curve: Curve | None = None  # None clamps to the rating scale
    used_attributes: bool = False  # otherwise the fit fills unrated rows from attribute neighbours
    steps: list[Step] = field(default_factory=list)
    state: Any = None  # private to the predictor, for its second call
