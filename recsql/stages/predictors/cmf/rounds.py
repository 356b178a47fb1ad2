"""The predictor's calls: a fit's ratings and neighbours go to the UDF as Arrow lists."""

import json
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from recsql.kernels.arrays import Longs, Neighbours, joined
from recsql.sparse.matrix import LocalMatrix
from recsql.stages.predictors.cmf import results
from recsql.stages.predictors.cmf.coupling import BothNeighbours, find_neighbours
from recsql.stages.predictors.cmf.descent import SIDES
from recsql.stages.predictors.cmf.options import Options
from recsql.stages.predictors.cmf.trainer import train_round
from recsql.stages.predictors.cmf.udf import FUNCTION
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.training import Training
from recsql.udfs.columns import one_list, records


class _Carried(NamedTuple):
    neighbours: BothNeighbours
    start: Fitted | None


def train(data: Training, options: Options, previous: Fitted | None = None) -> Fitted:
    if previous is not None and (previous.state.start or options.coupling != "ratings"):
        return train_with_neighbours(data, options, *previous.state)
    neighbours = tuple(find_neighbours(data, options, side) for side in SIDES)
    return train_with_neighbours(data, options, neighbours)


def train_with_neighbours(
    data: Training, options: Options, neighbours: BothNeighbours, start: Fitted | None = None
) -> Fitted:
    # Ratings that live on Dask workers cannot be one list here, so the UDF's driver runs over them.
    run = _through_udf if isinstance(data.by_user, LocalMatrix) else train_round
    model = run(data, options, neighbours, start)
    by_attributes = model.used_attributes and options.coupling != "ratings"
    # The latest ratings may all be newcomers', which cannot tell what the factors are worth. The
    # next round then starts afresh, and holds out a random part by itself.
    carried = _Carried(neighbours, None if data.held_out_later else model)
    return replace(model, used_attributes=by_attributes, state=carried)


def _through_udf(
    data: Training, options: Options, neighbours: BothNeighbours, start: Fitted | None
) -> Fitted:
    ids = np.arange(data.n_users), np.arange(data.n_items)
    counts = data.by_user.counts, data.by_item.counts
    columns, values = joined(shard[2:] for shard in data.by_user.shards())
    settings = asdict(options) | {"seed": data.seed, "coupling": "coupled"}  # by the edges given
    held_out = data.held_out and one_list(records(**data.held_out._asdict()))
    (result,) = FUNCTION(
        *map(one_list, (np.repeat(ids[0], counts[0]), columns, values)),
        *map(_edges, neighbours, counts, strict=True),
        pa.array([json.dumps(settings)]),
        pa.nulls(1) if held_out is None else held_out,
        pa.nulls(1) if start is None else results.packed(start, ids, options.factors),
        one_list(records(user=data.by_user.bounds[1:-1], item=data.by_item.bounds[1:-1])),
    )
    return results.unpacked(result, ids, options.factors)


def _edges(neighbours: Neighbours | None, counts: Longs) -> pa.Array:
    """With an edge from each unrated row to itself, so that the result has every row."""
    unrated = np.flatnonzero(counts == 0)
    parts: list[tuple[NDArray[Any], ...]] = [(unrated, unrated, np.zeros(len(unrated), np.float32))]
    if neighbours is not None:
        used = neighbours.weight > 0
        parts.append((np.nonzero(used)[0], neighbours.index[used], neighbours.weight[used]))
    a, b, similarity = joined(parts)
    return one_list(records(a=a, b=b, similarity=similarity))
