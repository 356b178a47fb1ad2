"""One side of the sampler: the users, or the items, that have ratings, numbered without gaps."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Floats, Ints, Longs, Shard, aligned_zeros, joined
from recsql.kernels.gibbs import redraw_rows
from recsql.kernels.simd import WIDTH
from recsql.runtime.threads import row_ranges, thread_map
from recsql.sparse.matrix import Matrix
from recsql.stages.predictors.bayes_cmf.levels import Levels, edges
from recsql.stages.predictors.bayes_cmf.prior import Prior

RELAXATION = 0.7
NOISE_SHAPE = 8.0
BASIS_ROWS = 2048
ROWS_PER_TASK = 4096


class Draw(NamedTuple):
    """For each row, a vector (its bias, then its factors) and one over its noise's deviation."""

    vectors: Floats
    scales: Floats


class Population:
    def __init__(
        self, matrix: Matrix, other: Matrix, levels: Levels, prior: Prior, start: Draw
    ) -> None:
        self.is_rated = matrix.counts > 0
        rated = np.flatnonzero(self.is_rated)
        self.counts = matrix.counts[rated]
        self.prior = prior
        self.vectors, self.scales = start.vectors[rated], start.scales[rated]
        self._means = self.vectors
        self._matrix = matrix.transform(_recoded, numbering(other), levels)
        self._ranges = list(pairwise(np.searchsorted(rated, matrix.bounds).tolist()))
        # The rows of evenly spaced ratings stand for all, in choosing the other side's basis.
        ends = np.cumsum(self.counts)
        self._typical = np.searchsorted(ends, np.linspace(1, ends[-1], BASIS_ROWS))

    def redraw(self, centres: Floats, other: Population, cuts: Doubles) -> float:
        """Redraw the vectors around the prior's `centres`, and then the noise scales.

        Returns the sum of the squared noise, each rating's in units of its own deviation.
        """
        random = self.prior.random
        basis, dual = _basis(self.prior.root, other._design(other._typical))
        key = int(random.integers(2**62))
        each = [
            (self.vectors[a:b], centres[a:b], self.scales[a:b], key + a) for a, b in self._ranges
        ]
        limits = edges(cuts).astype(np.float32)
        others = (other._design_in(basis), other.vectors[:, 0].copy(), other.scales)
        parts = self._matrix.map(_redraw_shard, basis, dual, *others, limits, RELAXATION, each=each)
        self.vectors, self._means, errors = joined(parts)

        squared_noise = np.sum(errors * self.scales**2, dtype=np.float64)
        # The prior grows with the evidence. Weighing noisy rows down in full fits the likelihood
        # better but the squared error worse, since those rows make most of it.
        shape = NOISE_SHAPE + self.counts
        precisions = random.standard_gamma(shape + self.counts / 2)
        self.scales = np.sqrt(precisions / (shape + errors / 2), dtype=np.float32)
        return float(squared_noise)

    def magnify(self, gain: float) -> None:
        """Do this side's part in multiplying every score by `gain`."""
        gains = np.full(self.vectors.shape[1], gain**0.5, np.float32)
        gains[0] = gain
        self.vectors *= gains
        self.prior.effects *= gains

    def averaged(self) -> tuple[Floats, Floats, Floats]:
        """What to average for `with_unrated`. Conditional means are less noisy than draws."""
        return self._means, self.prior.weights, self.prior.effects

    def with_unrated(self, vectors: Floats, weights: Floats, effects: Floats) -> Floats:
        """The vectors of all rows: those given, and the prior's mean for rows without ratings."""
        features = self.prior.features
        table = np.empty((len(self.is_rated), vectors.shape[1]), np.float32)
        table[self.is_rated] = vectors
        table[~self.is_rated] = features.unrated @ weights + features.unrated_values @ effects
        return table

    def last_draw(self) -> Draw:
        scales = np.ones(len(self.is_rated), np.float32)
        scales[self.is_rated] = self.scales
        return Draw(self.with_unrated(self.vectors, self.prior.weights, self.prior.effects), scales)

    def _design(self, rows: Longs | slice) -> Floats:
        """What the other side's bias and factors are multiplied by, in units of the noise."""
        design = self.vectors[rows] * self.scales[rows, None]
        design[:, 0] = self.scales[rows]
        return design

    def _design_in(self, basis: Floats) -> Floats:
        """The whole design in a basis, and then a row of zeros."""
        table = aligned_zeros((len(self.vectors) + 1, basis.shape[1]), np.float32)

        def fill(start: int, stop: int) -> None:
            np.matmul(self._design(slice(start, stop)), basis, out=table[start:stop])

        thread_map(fill, row_ranges(len(self.vectors), ROWS_PER_TASK))
        return table


def numbering(matrix: Matrix) -> Ints:
    """Each row's place among the rows that have ratings."""
    return np.cumsum(matrix.counts > 0, dtype=np.int32) - 1


def _basis(root: Doubles, design: Floats) -> tuple[Floats, Floats]:
    """A basis in which the prior is N(0, I) and a typical row's likelihood is diagonal too.

    There, coordinates are nearly independent, so that drawing them one at a time mixes about as
    well as a Cholesky factorization per row. Returned with its dual, both padded to whole lanes.
    """
    basis = root @ np.linalg.eigh(root.T @ (design.T @ design) @ root)[1][:, ::-1]
    padded = np.zeros((2, len(root), len(root) + -len(root) % WIDTH), np.float32)
    padded[:, :, : len(root)] = basis, np.linalg.inv(basis).T
    return padded[0], padded[1]


def _recoded(shard: Shard, numbers: Ints, levels: Levels) -> Shard:
    values = levels.number(shard.values).astype(np.float32)
    return shard._replace(columns=numbers[shard.columns], values=values)


def _redraw_shard(
    shard: Shard,
    vectors: Floats,
    centres: Floats,
    scales: Floats,
    key: int,
    basis: Floats,
    dual: Floats,
    *others: Any,
) -> tuple[Floats, Floats, Floats]:
    """The rated rows' new vectors, their conditional means and their errors."""
    counts = np.diff(shard.indptr)
    firsts, counts = shard.indptr[:-1][counts > 0], counts[counts > 0]
    entries = shard.columns, shard.values, firsts, counts, np.argsort(counts, kind="stable")
    draws, means, errors = redraw_rows(
        *entries, vectors @ dual, centres @ dual, scales, key, *others
    )
    return draws @ basis.T, means @ basis.T, errors
