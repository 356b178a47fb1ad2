"""Users and items that have attributes and no ratings borrow from their attribute neighbours."""

from dataclasses import replace

import numpy as np

from recsql.attributes import attribute_neighbours
from recsql.kernels.arrays import Flags, Floats, Neighbours, Side
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.training import Training

NEIGHBOURS = 50


def has_attributes(data: Training, side: Side) -> Flags:
    """Which of the unrated rows have attributes. For rated rows it does not matter."""
    unrated = data.matrix(side).counts == 0
    attributes = data.attributes(side) if unrated.any() else None
    return unrated & (attributes is not None and np.diff(attributes.indptr) > 0)


def with_borrowed_biases(fitted: Fitted, data: Training) -> Fitted:
    """For a predictor that knows nothing of attributes: the rated neighbours' mean bias."""
    if fitted.used_attributes:
        return fitted
    return replace(
        fitted,
        user_bias=_borrowed(fitted.user_bias, data, "user"),
        item_bias=_borrowed(fitted.item_bias, data, "item"),
    )


def _borrowed(bias: Floats, data: Training, side: Side) -> Floats:
    found = _neighbours(data, side, NEIGHBOURS)
    if found is None:
        return bias
    total = found.weight.sum(axis=1)
    borrowed = (found.weight * bias[found.index]).sum(axis=1) / np.where(total > 0, total, 1)
    return np.where(total > 0, borrowed, bias)


def _neighbours(data: Training, side: Side, k: int) -> Neighbours | None:
    rows = has_attributes(data, side)
    if side == "user" and data.held_out is not None:  # a first round is asked about no others
        rows &= np.bincount(data.held_out.users, minlength=data.n_users) > 0
    attributes = data.attributes(side) if rows.any() else None
    if attributes is None:
        return None
    rated = data.matrix(side).counts > 0
    return attribute_neighbours(attributes, "coupled", k, data.seed, candidates=rated, rows=rows)
