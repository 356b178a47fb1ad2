"""One side of the sampler: the users, or the items, that have ratings, numbered without gaps."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from recsql.arrays import Doubles, Floats, Ints, Longs, Shard
from recsql.kernels.gibbs import redraw_rows
from recsql.kernels.lanes import WIDTH
from recsql.matrix import Matrix
from recsql.parallel import row_ranges, thread_map
from recsql.predictors.bayes_cmf.levels import Levels, edges
from recsql.predictors.bayes_cmf.prior import Prior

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
        self._layouts = [_layout(self.counts[a:b]) for a, b in self._ranges]
        # The rows of evenly spaced ratings stand for all, in choosing the other side's basis.
        ends = np.cumsum(self.counts)
        self._typical = np.searchsorted(ends, np.linspace(1, ends[-1], BASIS_ROWS))

    def redraw(self, centres: Floats, other: "Population", cuts: Doubles) -> float:
        """Redraw the vectors around the prior's `centres`, and then the noise scales.

        Returns the sum of the squared noise, each rating's in units of its own deviation.
        """
        random = self.prior.random
        design = np.zeros((len(other.vectors) + 1, other.vectors.shape[1]), np.float32)
        np.multiply(other.vectors, other.scales[:, None], out=design[:-1])
        design[:-1, 0] = other.scales
        basis, dual = _basis(self.prior.root, design[other._typical])
        design, rows, centres = _products((design, basis), (self.vectors, dual), (centres, dual))

        key = int(random.integers(2**62))
        each = [
            (*layout, rows[a:b], centres[a:b], self.scales[a:b], key + a)
            for layout, (a, b) in zip(self._layouts, self._ranges, strict=True)
        ]
        limits = edges(cuts).astype(np.float32)
        shared = (design, other.vectors[:, 0].copy(), other.scales, limits, RELAXATION)
        parts = self._matrix.map(_redraw_shard, *shared, each=each)
        draws, means, errors = (np.concatenate(part) for part in zip(*parts, strict=True))

        self.vectors, self._means = _products((draws, basis.T), (means, basis.T))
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


def _products(*pairs: tuple[Floats, Floats]) -> list[Floats]:
    """table · matrix for each pair, on threads, in pieces that do not depend on their number."""
    results = [np.empty((len(table), matrix.shape[1]), np.float32) for table, matrix in pairs]
    calls = [
        (table[a:b], matrix, result[a:b])
        for (table, matrix), result in zip(pairs, results, strict=True)
        for a, b in row_ranges(len(table), ROWS_PER_TASK)
    ]
    if len(calls) == len(pairs):  # small tables take less time than waking a thread
        return [table @ matrix for table, matrix in pairs]
    thread_map(np.matmul, calls)
    return results


def _layout(counts: Longs) -> tuple[Longs, Longs, Longs]:
    return np.cumsum(counts) - counts, counts, np.argsort(counts, kind="stable")


def _recoded(shard: Shard, numbers: Ints, levels: Levels) -> Shard:
    values = levels.number(shard.values).astype(np.float32)
    return shard._replace(columns=numbers[shard.columns], values=values)


def _redraw_shard(shard: Shard, *arguments: Any) -> tuple[Floats, Floats, Floats]:
    return redraw_rows(shard.columns, shard.values, *arguments)
