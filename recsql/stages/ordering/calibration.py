"""The chance that a user likes an item, as a logistic curve of the predicted rating."""

from typing import NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Flags
from recsql.stages.training import Scale

NEWTON_STEPS = 12
# Over the whole scale, the log-odds of liking rise by about this much on most data.
TYPICAL_RISE = 8.0
PRIOR_WEIGHT = 0.1


class Chance(NamedTuple):
    intercept: float
    slope: float


def fit_chance(predicted: Doubles, liked: Flags, scale: Scale) -> Chance:
    """Logistic regression with a weak pull to a typical curve, which no ratings leave as it is."""
    span = scale.high - scale.low or 1.0
    inputs = np.stack([np.ones(len(predicted)), (predicted - scale.liked_from) / span])
    prior = np.array([0.0, TYPICAL_RISE])
    weights = np.zeros(2)
    for _ in range(NEWTON_STEPS):
        chance = (1 + np.tanh(weights @ inputs / 2)) / 2
        gradient = inputs @ (liked - chance) - PRIOR_WEIGHT * (weights - prior)
        curvature = (inputs * chance * (1 - chance)) @ inputs.T + PRIOR_WEIGHT * np.eye(2)
        weights += np.linalg.solve(curvature, gradient)
    slope = max(float(weights[1]), 0.0) / span
    return Chance(float(weights[0]) - slope * scale.liked_from, slope)
