"""Weights between the head items, from their overlaps G. Row j, column i is the link j → i."""

from typing import NamedTuple

import numpy as np

from recsql.kernels.arrays import Floats, Ints
from recsql.kernels.likeness import pair_dots
from recsql.kernels.regression import refine
from recsql.runtime.threads import row_ranges, thread_map
from recsql.sparse.lowrank import SPARE_RANK, leading_vectors, orthonormal
from recsql.stages.candidates.algebra import inverse, product

# Popular items are held back a little more, as dropping ratings at random would do.
POPULARITY_PENALTY = 0.4
TASTE_SHARE = 0.25
REFIT_PENALTY, REFIT_SWEEPS, REFITS_PER_TASK = 0.3, 8, 64


class Head(NamedTuple):
    """`weights` is the regression plus left · right, the tastes, with 0 on its diagonal.

    `unexplained` is what the regression leaves of each item's overlap with itself, and its penalty.
    """

    overlap: Floats
    penalties: Floats
    weights: Floats
    left: Floats
    right: Floats
    unexplained: Floats


def learn(overlap: Floats, penalty: float, rank: int) -> Head:
    weights, unexplained = regression(overlap, penalty)
    weights *= 1 - TASTE_SHARE
    left, right = tastes(overlap, penalty, rank)
    left *= TASTE_SHARE
    weights += product(left, right)
    np.fill_diagonal(weights, 0)
    return Head(overlap, penalties(overlap.diagonal(), penalty), weights, left, right, unexplained)


def refitted(head: Head, sources: Ints, targets: Ints) -> Floats:
    """Weights for these links alone that give histories about the same sums as all links do.

    `targets` ascend. A target's weights solve M[S, S] · w = (M · weights)[S], where S is its
    sources and M the overlaps with a share of the penalties. The right side needs no product of
    the two tables, as the regression satisfies (G + penalties) · weights = G off the diagonal.
    """
    overlap, penalty, table, left, right, _ = head
    weights, right = table[sources, targets], np.ascontiguousarray(right.T)
    own_taste = np.einsum("ij,ij->i", left, right)
    wanted = pair_dots(product(overlap, left) + penalty[:, None] * left, sources, right, targets)
    wanted += (1 - TASTE_SHARE - own_taste[targets]) * overlap[targets, sources]
    wanted -= (1 - REFIT_PENALTY) * penalty[sources] * weights
    return _solved(overlap, REFIT_PENALTY * penalty, (sources, targets, wanted), weights)


def regressed(head: Head, sources: Ints, others: Ints, overlap: Floats) -> Floats:
    """The ridge regression of each item in `others`, which ascend, on its few head `sources`."""
    return _solved(head.overlap, head.penalties, (sources, others, overlap), np.zeros_like(overlap))


def _solved(
    overlap: Floats, ridge: Floats, links: tuple[Ints, Ints, Floats], weights: Floats
) -> Floats:
    """Move each target's `weights` toward (overlap + ridge)[S, S]⁻¹ · wanted."""
    sources, targets, wanted = links
    indptr = np.append(np.flatnonzero(np.diff(targets, prepend=-1)), len(targets))
    runs = (indptr[low : high + 1] for low, high in row_ranges(len(indptr) - 1, REFITS_PER_TASK))
    thread_map(refine, [(overlap, ridge, r, sources, wanted, weights, REFIT_SWEEPS) for r in runs])
    return weights


def penalties(own: Floats, penalty: float) -> Floats:
    return np.float32(penalty) + np.float32(POPULARITY_PENALTY) * own


def regression(overlap: Floats, penalty: float) -> tuple[Floats, Floats]:
    """EASE: the ridge regression of each item on all the others.

    With P = (G + diag(penalties))⁻¹, the weight of j → i is −P[j, i] / P[i, i], and 1 / P[i, i]
    of item i is unexplained.
    """
    penalised = overlap.copy()
    np.fill_diagonal(penalised, overlap.diagonal() + penalties(overlap.diagonal(), penalty))
    weights = inverse(penalised)
    unexplained = np.reciprocal(weights.diagonal())
    weights *= -unexplained
    np.fill_diagonal(weights, 0)
    return weights, unexplained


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
