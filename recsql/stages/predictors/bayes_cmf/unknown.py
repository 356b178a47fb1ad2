"""Rewriting the scores so that zero parameters are the best guess for an unknown user or item."""

from dataclasses import replace

import numpy as np

from recsql.kernels.arrays import Floats
from recsql.sparse.lowrank import balanced, pattern_product
from recsql.sparse.matrix import Matrix
from recsql.stages.predictors.bayes_cmf.average import Average
from recsql.stages.predictors.bayes_cmf.features import likeness_to_unrated
from recsql.stages.training import Training

SELECTION_SHRINKAGE = 60.0  # in ratings
SPARE_COLUMNS = 2


def centred(average: Average, data: Training, rank: int) -> Average:
    """The same scores between rated rows, from balanced factors with at most `rank` columns.

    An unknown user is the likeliest one, moved toward the item's own raters, since whoever rates
    an item resembles them. That move goes into the item's bias, and a spare column takes it out
    again for the users who have ratings. The same holds for an unknown item.
    """
    matrices = (data.by_user, data.by_item)
    weights = [likeness_to_unrated(matrix.counts) for matrix in matrices]
    user_mean, item_mean = (weights[k] @ average.biases[k] for k in (0, 1))
    user, item = (weights[k] @ average.factors[k] for k in (0, 1))
    users, items = average.factors[0] - user, average.factors[1] - item
    user_bias = average.biases[0] - user_mean + users @ item
    item_bias = average.biases[1] - item_mean + items @ user

    per_rating = [weights[k] / np.maximum(matrices[k].counts, 1).astype("f4") for k in (0, 1)]
    user_move = _selection(data.by_user, users, item_bias, items, per_rating[1])
    item_move = _selection(data.by_item, items, user_bias, users, per_rating[0])
    users = np.column_stack([users, data.by_user.counts > 0, -user_move])
    items = np.column_stack([items, -item_move, data.by_item.counts > 0])
    return replace(
        average,
        offset=float(user_mean + item_mean + user @ item),
        biases=(user_bias + user_move, item_bias + item_move),
        factors=balanced(users, items, rank),
    )


def _selection(
    matrix: Matrix, factors: Floats, column_bias: Floats, column_factors: Floats, weights: Floats
) -> Floats:
    """For each row, the weighted mean of what its columns add to its scores, shrunk toward 0."""
    weights = weights / weights.max()
    table = np.column_stack([np.ones_like(weights), weights, column_bias, column_factors])
    sums = pattern_product(matrix, weights[:, None] * table)
    mass, squares = sums[:, 0], sums[:, 1]
    total = sums[:, 2] + np.einsum("ij,ij->i", sums[:, 3:], factors)
    return total * mass / np.maximum(mass**2 + SELECTION_SHRINKAGE * squares, np.float32(1e-12))
