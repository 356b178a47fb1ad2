"""`recsql_cmf_train(users, items, ratings, user_edges, item_edges, settings, ...)`, an Arrow UDF.

The first three are lists of one length, with whole numbers as ids. The others may be NULL:

    edges     (a, b, similarity) offers b as a neighbour of a
    settings  a JSON object of cmf options and `seed`
    held_out  (user, item, rating) that say when to stop; this and the next may be left out
    start     an earlier result, to go on from
    cuts      (user, item) at which the groups that threads work on begin

The result is (baseline, users, items, training), each side a list of (id, bias, factors):

    rating ≈ baseline + the two biases + the dot product of the factors

A fit calls it in each round, and the temporary macro `recsql_cmf` on tables with ids of any type.
"""

import json
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection
from duckdb.func import FunctionNullHandling

from recsql.errors import InputError, OptionError
from recsql.kernels.arrays import Flags, Floats, Ints, Longs, Neighbours, Shard, Triples
from recsql.kernels.sparse import group_rows, has_repeats
from recsql.runtime.options import option
from recsql.runtime.sqlfiles import script
from recsql.runtime.threads import thread_map
from recsql.sparse.matrix import LocalMatrix, Matrix, transpose
from recsql.stages.predictors.cmf import results
from recsql.stages.predictors.cmf.coupling import find_neighbours
from recsql.stages.predictors.cmf.descent import SIDES
from recsql.stages.predictors.cmf.options import Options
from recsql.stages.predictors.cmf.trainer import train_round
from recsql.stages.training import Scale, Training
from recsql.udfs.columns import numbered
from recsql.udfs.function import ArrowFunction

NAME = "recsql_cmf_train"
_EDGES = "STRUCT(a BIGINT, b BIGINT, similarity DOUBLE)[]"
_TRIPLE = pa.schema({"first": pa.int64(), "second": pa.int64(), "number": pa.float32()})


@dataclass(frozen=True)
class _Settings(Options):
    seed: int = option(0, int, "The seed of every random choice.", low=0, high=2**32 - 1)


def register(con: Connection) -> None:
    """Offer the function to the connection's database, and the macro to the connection."""
    FUNCTION.register(con)
    con.execute(script("macros/cmf/recsql_cmf"))


# DuckDB gives `*rest` the sixth parameter's type, and then takes any further arguments.
def _train_batch(
    users: pa.Array,
    items: pa.Array,
    ratings: pa.Array,
    user_edges: pa.Array,
    item_edges: pa.Array,
    *rest: pa.Array,
) -> pa.Array:
    calls = zip(users, items, ratings, user_edges, item_edges, *rest, strict=True)
    return pa.concat_arrays([_train(call[:3], call[3:5], *call[5:]) for call in calls])


def _train(
    lists: Any,
    edge_lists: Any,
    text: pa.Scalar,
    held_list: Any = None,
    start: Any = None,
    cuts: Any = None,
) -> pa.Array:
    settings = _parsed(text.as_py())
    *rated, values = _checked(*(cell.values for cell in lists))
    *held, held_values = _triples(held_list)
    edges = [_triples(cell) for cell in edge_lists]
    named = [(rated[k], held[k], *edges[k][:2]) for k in (0, 1)]
    ids, (users, items) = zip(*thread_map(numbered, named), strict=True)
    wholes = _sorted(Triples(users[0], items[0], values), *map(len, ids))
    firsts = cuts.values.flatten() if _is_given(cuts) else (None, None)
    matrices = [_cut(wholes[k], ids[k], firsts[k], len(ids[1 - k])) for k in (0, 1)]
    low = float(held_values.min(initial=values.min()))
    high = float(held_values.max(initial=values.max()))
    held_out = Triples(users[1], items[1], held_values) if len(held_values) else None
    scale = Scale(low, high, liked_from=high)
    data = Training(matrices[0], matrices[1], scale, settings.seed, held_out)

    if settings.coupling in ("none", "ratings"):
        neighbours = tuple(find_neighbours(data, settings, side) for side in SIDES)
    else:
        neighbours = tuple(
            _nearest(places[2], places[3], offered[2], matrix.counts > 0, settings.neighbours)
            for places, offered, matrix in zip((users, items), edges, matrices, strict=True)
        )
    earlier = results.unpacked(start, ids, settings.factors) if _is_given(start) else None
    fitted = train_round(data, settings, neighbours, earlier)
    return results.packed(fitted, ids, settings.factors)


def _is_given(cell: pa.Scalar | None) -> bool:
    return cell is not None and cell.is_valid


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


def _checked(users: Any, items: Any, ratings: Any) -> tuple[Longs, Longs, Floats]:
    columns = users, items, ratings
    if not all(columns) or len({len(column) for column in columns}) > 1:
        raise InputError(f"{NAME} needs users, items and ratings of one length, and not empty")
    values = ratings.cast(pa.float32()).to_numpy(zero_copy_only=False, writable=True)
    if users.null_count or items.null_count or not np.isfinite(values).all():
        raise InputError(f"{NAME} needs ids and finite ratings: leave out the rows without them")
    return users.to_numpy(), items.to_numpy(), values


def _triples(cell: Any) -> tuple[Longs, Longs, Floats]:
    """A list of (id, id, number) as columns, without the entries that lack one."""
    if not _is_given(cell) or not len(cell):
        return np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.float32)
    table = pa.record_batch(cell.values.flatten(), _TRIPLE.names).cast(_TRIPLE).drop_null()
    first, second, number = (column.to_numpy() for column in table)
    finite = np.isfinite(number)
    return first[finite], second[finite], number[finite]


def _sorted(ratings: Triples, n_users: int, n_items: int) -> tuple[Shard, Shard]:
    """The ratings by user and by item."""
    users, items, values = ratings
    follows = (users[1:] > users[:-1]) | ((users[1:] == users[:-1]) & (items[1:] > items[:-1]))
    if follows.all():  # as a fit sends them, which saves two sorts of three
        starts = np.searchsorted(users, np.arange(n_users + 1, dtype=np.int32))
        by_item = Shard(0, *group_rows(items, users, values, n_items))
        return Shard(0, starts, items, values), by_item
    by_item = transpose([Shard(0, *group_rows(users, items, values, n_users))], n_items)
    if has_repeats(by_item.indptr, by_item.columns):
        raise InputError(f"{NAME} needs one rating for a user and an item: average the repeats")
    return transpose([by_item], n_users), by_item


def _cut(whole: Shard, ids: Longs, firsts: pa.Array | None, n_columns: int) -> Matrix:
    if firsts is None:
        return LocalMatrix.split(whole, n_columns)
    bounds = [0, *np.sort(np.searchsorted(ids, firsts)).tolist(), len(ids)]
    return LocalMatrix([whole.slice(*rows) for rows in pairwise(bounds)], n_columns)


def _nearest(a: Ints, b: Ints, similarity: Floats, rated: Flags, k: int) -> Neighbours | None:
    """Each id's k most similar others that have ratings. Ties go to the next ids in turn."""
    order = np.flatnonzero((a != b) & rated[b] & (similarity > 0))
    if not len(order):
        return None
    counts = np.bincount(a[order], minlength=len(rated))
    if counts.max() > k or np.any(np.diff(a[order]) < 0):
        order = order[np.lexsort(((b - a)[order] % len(rated), -similarity[order], a[order]))]
    rank = np.arange(len(order)) - np.repeat(np.cumsum(counts) - counts, counts)
    order = order[rank < k]
    used = np.arange(min(k, int(counts.max()))) < counts[:, None]
    found = Neighbours(np.full(used.shape, -1, np.int32), np.zeros(used.shape, np.float32))
    found.index[used], found.weight[used] = b[order], similarity[order]
    return found


FUNCTION = ArrowFunction(
    NAME,
    _train_batch,
    ("BIGINT[]", "BIGINT[]", "DOUBLE[]", _EDGES, _EDGES, "VARCHAR"),
    results.TYPE,
    FunctionNullHandling.SPECIAL,
)
