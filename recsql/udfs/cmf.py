"""`recsql_cmf_train(users, items, ratings, user_edges, item_edges, settings)`, an Arrow UDF.

The first three are lists of one length, with whole numbers as ids. An edge (a, b, similarity)
offers b as a neighbour of a. `settings` is a JSON object of cmf options and `seed`. The last three
may be NULL. The result is (baseline, users, items), each side a list of (id, bias, factors):

    rating ≈ baseline + the two biases + the dot product of the factors

The temporary macro `recsql_cmf` calls it on tables with ids of any type.
"""

import json
from dataclasses import dataclass, fields
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection
from duckdb.func import FunctionNullHandling, PythonUDFType

from recsql.errors import InputError, OptionError
from recsql.kernels.arrays import Flags, Floats, Ints, Longs, Neighbours, Triples
from recsql.kernels.sparse import has_repeats
from recsql.runtime import sqlfiles
from recsql.runtime.options import option
from recsql.stages.predictors import cmf
from recsql.stages.training import Scale, Training, local_matrices
from recsql.udfs import is_registered

NAME = "recsql_cmf_train"
_EDGES = "STRUCT(a BIGINT, b BIGINT, similarity FLOAT)[]"
_ROWS = "STRUCT(id BIGINT, bias FLOAT, factors FLOAT[])[]"


@dataclass(frozen=True)
class _Settings(cmf.Options):
    seed: int = option(0, int, "The seed of every random choice.", low=0, high=2**32 - 1)


def register(con: Connection) -> None:
    """Offer the function to the connection's database, and the macro to the connection."""
    if not is_registered(con, NAME):
        parameters = ["BIGINT[]", "BIGINT[]", "FLOAT[]", _EDGES, _EDGES, "VARCHAR"]
        con.create_function(
            NAME,
            _train_batch,
            [duckdb.sqltype(name) for name in parameters],
            duckdb.sqltype(f"STRUCT(baseline DOUBLE, users {_ROWS}, items {_ROWS})"),
            type=PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
            side_effects=True,
        )
    con.execute(sqlfiles.script("macros/cmf/recsql_cmf"))


def _train_batch(
    users: pa.Array,
    items: pa.Array,
    ratings: pa.Array,
    user_edges: pa.Array,
    item_edges: pa.Array,
    settings: pa.Array,
) -> pa.Array:
    calls = zip(users, items, ratings, user_edges, item_edges, settings.to_pylist(), strict=True)
    return pa.concat_arrays(
        [_train([cell.values for cell in lists], _parsed(text)) for *lists, text in calls]
    )


def _parsed(text: str | None) -> _Settings:
    try:
        given = json.loads(text or "{}")
    except json.JSONDecodeError:
        given = None
    if not isinstance(given, dict):
        raise OptionError(f'{NAME} needs its settings as a JSON object, such as {{"factors": 8}}')
    known = [field.name for field in fields(_Settings)]
    if unknown := [name for name in given if name not in known]:
        raise OptionError(f"{NAME} has no setting {unknown[0]}: it has {', '.join(known)}")
    return _Settings(**given)


def _train(lists: list[pa.Array | None], settings: _Settings) -> pa.Array:
    users, items, values = _checked(*lists[:3])
    user_edges, item_edges = (_edge_columns(edges) for edges in lists[3:])
    user_ids, item_ids = (
        np.unique(np.concatenate([ids, edges[0], edges[1]]))
        for ids, edges in ((users, user_edges), (items, item_edges))
    )
    ratings = Triples(_places(users, user_ids), _places(items, item_ids), values)
    by_user, by_item = local_matrices(ratings, len(user_ids), len(item_ids))
    if any(has_repeats(shard.indptr, shard.columns) for shard in by_user.shards()):
        raise InputError(f"{NAME} needs one rating for a user and an item: average the repeats")
    low, high = float(values.min()), float(values.max())
    data = Training(by_user, by_item, Scale(low, high, liked_from=high), settings.seed)

    if settings.coupling in ("none", "ratings"):
        fitted = cmf.train(data, settings)
    else:
        neighbours = (
            _nearest(user_edges, user_ids, by_user.counts > 0, settings.neighbours),
            _nearest(item_edges, item_ids, by_item.counts > 0, settings.neighbours),
        )
        fitted = cmf.train_with_neighbours(data, settings, neighbours)
    sides = [
        _rows(user_ids, fitted.user_bias, fitted.user_factors, settings.factors),
        _rows(item_ids, fitted.item_bias, fitted.item_factors, settings.factors),
    ]
    return pa.StructArray.from_arrays([[fitted.offset], *sides], ["baseline", "users", "items"])


def _checked(users: Any, items: Any, ratings: Any) -> tuple[Longs, Longs, Floats]:
    columns = users, items, ratings
    if not all(columns) or len({len(column) for column in columns}) > 1:
        raise InputError(f"{NAME} needs users, items and ratings of one length, and not empty")
    values = ratings.to_numpy(zero_copy_only=False, writable=True)
    if users.null_count or items.null_count or not np.isfinite(values).all():
        raise InputError(f"{NAME} needs ids and finite ratings: leave out the rows without them")
    return users.to_numpy(), items.to_numpy(), values


def _edge_columns(edges: pa.Array | None) -> tuple[Longs, Longs, Floats]:
    """Columns a, b and similarity, without the edges that have a NULL."""
    if not edges:
        return np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.float32)
    a, b, similarity = pa.record_batch(edges.flatten(), ["a", "b", "similarity"]).drop_null()
    return a.to_numpy(), b.to_numpy(), similarity.to_numpy()


def _places(ids: Longs, distinct: Longs) -> Ints:
    return np.searchsorted(distinct, ids).astype(np.int32)


def _nearest(
    edges: tuple[Longs, Longs, Floats], ids: Longs, rated: Flags, k: int
) -> Neighbours | None:
    """Each id's k most similar others that have ratings. Ties go to the next ids in turn."""
    a, b, similarity = _places(edges[0], ids), _places(edges[1], ids), edges[2]
    usable = np.flatnonzero((a != b) & rated[b] & (similarity > 0) & np.isfinite(similarity))
    if not len(usable):
        return None
    order = usable[np.lexsort(((b - a)[usable] % len(ids), -similarity[usable], a[usable]))]
    rank = np.arange(len(order)) - np.searchsorted(a[order], a[order])
    order, rank = order[rank < k], rank[rank < k]
    shape = len(ids), rank.max() + 1
    found = Neighbours(np.full(shape, -1, np.int32), np.zeros(shape, np.float32))
    found.index[a[order], rank], found.weight[a[order], rank] = b[order], similarity[order]
    return found


def _rows(ids: Longs, bias: Floats, factors: Floats | None, width: int) -> pa.Array:
    """One list of (id, bias, factors). A model of biases alone has factors of zero."""
    flat = np.zeros(len(ids) * width, np.float32) if factors is None else factors.ravel()
    vectors = pa.FixedSizeListArray.from_arrays(flat, width).cast(pa.list_(pa.float32()))
    rows = pa.StructArray.from_arrays([ids, bias, vectors], ["id", "bias", "factors"])
    return pa.ListArray.from_arrays([0, len(ids)], rows)
