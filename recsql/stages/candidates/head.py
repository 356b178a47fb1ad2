"""Weights between the head items, from their overlaps G. Row j, column i is the link j → i."""

import numpy as np

from recsql.kernels.arrays import Floats
from recsql.sparse.lowrank import SPARE_RANK, leading_vectors, orthonormal
from recsql.stages.candidates.algebra import inverse, product

# Popular items are held back a little more, as dropping ratings at random would do.
POPULARITY_PENALTY = 0.4


def penalties(own: Floats, penalty: float) -> Floats:
    return np.float32(penalty) + np.float32(POPULARITY_PENALTY) * own


def regression(overlap: Floats, penalty: float) -> Floats:
    """EASE: the ridge regression of each item on all the others.

    With P = (G + diag(penalties))⁻¹, the weight of j → i is −P[j, i] / P[i, i].
    """
    penalised = overlap.copy()
    np.fill_diagonal(penalised, overlap.diagonal() + penalties(overlap.diagonal(), penalty))
    weights = inverse(penalised)
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)
    return weights


def tastes(overlap: Floats, penalty: float, rank: int) -> tuple[Floats, Floats]:
    """The two factors of a projection on the broad tastes, which is steadier than a regression.

    With D = √(diag G + penalty / 10) and the leading eigenvectors Q and values s of D⁻¹ G D⁻¹,
    the weights are D⁻¹ Q (1 − noise / s) Qᵀ D. The last value, or 1 if larger, counts as noise.
    """
    scale: Floats = np.sqrt(overlap.diagonal() + np.float32(penalty / 10))[:, None]

    def times(table: Floats) -> Floats:
        return product(overlap, table / scale) / scale

    start = orthonormal(overlap[:, : rank + SPARE_RANK] / scale)
    vectors, values = leading_vectors(times, times, start, rank, steps=1)
    noise = max(values.min(initial=np.inf), np.float32(1))
    return vectors / scale * (1 - noise / np.maximum(values, noise)), (vectors * scale).T
