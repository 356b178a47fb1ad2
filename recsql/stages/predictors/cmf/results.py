"""A trained model as the UDF returns it, and back. `training` is JSON: the curve and the state."""

import json
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from recsql.errors import InputError
from recsql.kernels.arrays import Floats, Longs
from recsql.stages.predictors.cmf.descent import Problem
from recsql.stages.predictors.cmf.trainer import State
from recsql.stages.predictors.fitted import Fitted, Step
from recsql.udfs.columns import one_list, records, vectors

_ROWS = "STRUCT(id BIGINT, bias FLOAT, factors FLOAT[])[]"
TYPE = f"STRUCT(baseline DOUBLE, users {_ROWS}, items {_ROWS}, training VARCHAR)"


def packed(fitted: Fitted, ids: Sequence[Longs], width: int) -> pa.Array:
    """A column of one result. A model of biases alone has factors of zero."""

    def rows(own_ids: Longs, bias: Floats, factors: Floats | None) -> pa.Array:
        table = np.zeros((len(bias), width), np.float32) if factors is None else factors
        return one_list(records(id=own_ids, bias=bias, factors=vectors(table)))

    problem, learning_rate = fitted.state
    training = {
        "steps": fitted.steps,
        "has_factors": fitted.user_factors is not None,
        "used_edges": fitted.used_attributes,
        "unit": problem.unit,
        "bias_penalties": problem.bias_penalties,
        "learning_rate": learning_rate,
    }
    return records(
        baseline=pa.array([fitted.offset]),
        users=rows(ids[0], fitted.user_bias, fitted.user_factors),
        items=rows(ids[1], fitted.item_bias, fitted.item_factors),
        training=pa.array([json.dumps(training)]),
    )


def unpacked(result: pa.Scalar, ids: Sequence[Longs], width: int) -> Fitted:
    """The model with a row for each of `ids`: zeros for those that the result lacks."""
    training, offset = json.loads(result["training"].as_py()), result["baseline"].as_py()
    users, items = _side(result["users"], ids[0], width), _side(result["items"], ids[1], width)
    problem = Problem(offset, training["unit"], tuple(training["bias_penalties"]))
    return Fitted(
        offset,
        users[0],
        items[0],
        users[1] if training["has_factors"] else None,
        items[1] if training["has_factors"] else None,
        used_attributes=training["used_edges"],
        steps=[Step(*step) for step in training["steps"]],
        state=State(problem, training["learning_rate"]),
    )


def _side(cell: pa.Scalar, ids: Longs, width: int) -> tuple[Floats, Floats]:
    own_ids, own_bias, lists = cell.values.flatten()
    if len(flat := lists.flatten().to_numpy()) != width * len(own_ids):
        raise InputError(f"the model to start from does not have {width} factors")
    bias, factors = np.zeros(len(ids), np.float32), np.zeros((len(ids), width), np.float32)
    _, here, there = np.intersect1d(ids, own_ids, assume_unique=True, return_indices=True)
    bias[here], factors[here] = own_bias.to_numpy()[there], flat.reshape(-1, width)[there]
    return bias, factors
