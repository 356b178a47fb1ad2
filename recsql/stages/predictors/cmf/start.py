"""Where the descent starts: the bias model, the spread of the ratings and the biases' penalties."""

import numpy as np

from recsql.kernels.arrays import Doubles, Floats, Shard
from recsql.kernels.bias import residual_totals
from recsql.sparse.matrix import Matrix
from recsql.stages.predictors import bias
from recsql.stages.predictors.cmf.descent import Problem
from recsql.stages.predictors.cmf.options import Options
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.training import Training


def pose(data: Training, options: Options) -> tuple[Problem, Fitted]:
    """The problem, and the best model without factors."""
    n_ratings = max(1, data.n_ratings)
    mean = float(_residuals(data.by_user, np.zeros(data.n_items))[0].sum() / n_ratings)
    variance = _residuals(data.by_user, np.full(data.n_items, mean))[1] / n_ratings
    unit = float(np.sqrt(variance)) or 1.0
    if not options.biases:
        zeros = np.zeros(data.n_users, np.float32), np.zeros(data.n_items, np.float32)
        return Problem(mean, unit, (1.0, 1.0)), Fitted(mean, *zeros)
    start = bias.train(data, bias.Options())
    penalties = (
        _penalty(data.by_user, start.user_bias, start.offset + start.item_bias.astype(np.float64)),
        _penalty(data.by_item, start.item_bias, start.offset + start.user_bias.astype(np.float64)),
    )
    return Problem(start.offset, unit, penalties), start


def _penalty(matrix: Matrix, own: Floats, expected: Doubles) -> float:
    """The λ that the bias model chose, read from its solution: a row's errors sum to λ · bias."""
    errors = _residuals(matrix, expected)[0] - matrix.counts * own
    weighted = own / (matrix.counts + 1.0) ** 2
    spread = np.sum(weighted * own)
    penalty = np.sum(weighted * errors) / spread if spread else bias.FIRST_SHRINKAGE
    return float(np.clip(penalty, *bias.SHRINKAGE_RANGE))


def _residuals(matrix: Matrix, expected: Doubles) -> tuple[Doubles, float]:
    totals, squares = zip(*matrix.map(_shard_residuals, expected), strict=True)
    return np.concatenate(totals), sum(squares)


def _shard_residuals(shard: Shard, expected: Doubles) -> tuple[Doubles, float]:
    return residual_totals(*shard[1:], expected)
