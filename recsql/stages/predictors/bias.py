"""The bias model: rating = offset + user bias + item bias + noise.

    bias = Σ (rating − offset − the other side's bias) / (ratings + λ)

The two sides are solved in turn. Each side's λ is the variance of the noise over the variance of
its biases, both estimated from the ratings, so it needs no tuning for a scale or a density.
"""

from dataclasses import dataclass

import numpy as np

from recsql.kernels.arrays import Doubles, Floats, Shard, Side
from recsql.kernels.bias import residual_totals
from recsql.runtime import options as base
from recsql.sparse.matrix import Matrix
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.predictors.interface import Predictor
from recsql.stages.training import Training
from recsql.store.resources import Footprint

SWEEPS = 8
FIRST_SHRINKAGE = 5.0
SHRINKAGE_RANGE = (0.5, 1000.0)
# The first shrinkage counts as this many rows of evidence, which steadies a handful of ratings.
PRIOR_ROWS = 2.0


@dataclass(frozen=True)
class Options(base.Options):
    """The bias model has nothing to set."""


@dataclass
class _Effects:
    """One side's biases while they are being fitted."""

    matrix: Matrix
    bias: Doubles
    shrinkage: float = FIRST_SHRINKAGE

    @property
    def trust(self) -> Doubles:
        """The share of each row's mean that its bias keeps. The sum is the degrees of freedom."""
        return self.matrix.counts / (self.matrix.counts + self.shrinkage)


def train(data: Training, options: Options, previous: Fitted | None = None) -> Fitted:
    users = _Effects(data.by_user, np.zeros(data.n_users))
    items = _Effects(data.by_item, np.zeros(data.n_items))
    offset = 0.0
    for _ in range(SWEEPS if data.n_ratings else 0):
        offset = _solve(items, users, offset)
        offset = _solve(users, items, offset)
    return Fitted(offset, users.bias.astype(np.float32), items.bias.astype(np.float32))


def residuals(data: Training, biases: Fitted, side: Side) -> Matrix:
    """The ratings by `side`, less the offset and both biases."""
    own, other = biases.user_bias, biases.item_bias
    if side == "item":
        own, other = other, own
    return data.matrix(side).transform(_less_biases, own + np.float32(biases.offset), other)


def _solve(side: _Effects, other: _Effects, offset: float) -> float:
    """Update one side's biases and shrinkage, and return the offset that centres them."""
    parts = side.matrix.map(_totals, other.bias + offset)
    totals = np.concatenate([part[0] for part in parts])
    counts, trust = side.matrix.counts, side.trust
    means = totals / np.maximum(counts, 1)
    shift = np.average(means, weights=trust)
    side.bias = trust * (means - shift)

    moved = side.bias + shift
    squared_error = sum(part[1] for part in parts) - np.sum(moved * (2 * totals - counts * moved))
    noise = squared_error / max(1.0, counts.sum() - trust.sum() - other.trust.sum())
    if noise > 0:
        spread = np.sum(side.bias**2) + PRIOR_ROWS * noise / FIRST_SHRINKAGE
        side.shrinkage = np.clip(noise * (trust.sum() + PRIOR_ROWS) / spread, *SHRINKAGE_RANGE)
    return float(offset + shift)


def _totals(shard: Shard, expected: Doubles) -> tuple[Doubles, float]:
    return residual_totals(shard.indptr, shard.columns, shard.values, expected)


def _less_biases(shard: Shard, row_bias: Floats, column_bias: Floats) -> Shard:
    own = np.repeat(row_bias[shard.first : shard.first + shard.n_rows], np.diff(shard.indptr))
    return shard._replace(values=shard.values - (own + column_bias.take(shard.columns)))


PREDICTOR = Predictor(Options, train, lambda sizes, options: Footprint(0, 0), search_space={})
