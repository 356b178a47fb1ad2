"""From the loaded tables to the numbered arrays that the stages learn from."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection as Connection

from recsql.attributes import Attributes, read_attributes
from recsql.errors import ModelError, OptionError
from recsql.kernels.arrays import Longs, Shard, Side, Triples
from recsql.kernels.events import Events
from recsql.kernels.sparse import has_repeats
from recsql.runtime.sqlfiles import script
from recsql.sparse.matrix import Matrix
from recsql.sparse.reading import arrays_of, local_matrix
from recsql.sparse.scaleout import Workers
from recsql.sparse.scaleout.matrix import remote_matrix
from recsql.stages.holding_out import dated
from recsql.stages.log import Log
from recsql.stages.training import Scale, Training, local_matrices
from recsql.store.database import record


@contextmanager
def numbering(con: Connection) -> Iterator[None]:
    """Keep the temporary tables `_recsql_users`, `_items` and `_guests` (id, number) for now."""
    con.execute(script("queries/fitting/numbering"))
    yield  # on a failure, the rollback drops them
    con.execute("DROP TABLE _recsql_users; DROP TABLE _recsql_items; DROP TABLE _recsql_guests")


def read_training(
    con: Connection,
    liked_from: float | None,
    seed: int,
    workers: Workers | None = None,
    *,
    with_log: bool = False,
) -> Training:
    """Read the ratings, and if wanted every event. Attributes wait until a stage asks for them."""
    found = record(con, script("queries/fitting/counts"))
    if not found["events"]:
        raise ModelError("there are no ratings to learn from: `load` some first")
    shape, rated = (found["users"], found["items"]), found["ratings"] > 0
    # Choosing a pair's latest rating is the slowest part of reading, and most tables have no need.
    by_user, by_item = _matrices(con, {"rated": rated, "latest": False}, shape, workers)
    repeated = any(by_user.map(_has_repeats))
    if repeated and rated:
        by_user, by_item = _matrices(con, {"rated": True, "latest": True}, shape, workers)
    elif repeated:
        by_user = by_user.transform(_without_repeats)
        by_item = by_user.transposed()
    scale = _scale(by_user, found["low"], found["high"], liked_from) if rated else None

    @cache
    def attributes(side: Side) -> Attributes | None:
        return read_attributes(con, side, f"_recsql_{side}s")

    log = None
    if with_log:
        latest = rated and (repeated or found["ratings"] < found["events"])
        log = _log(con, found, scale.liked_from if scale else 0, latest, workers)
    return Training(by_user, by_item, scale, seed, log=log, attributes=attributes)


def default_liked_from(low: float, high: float) -> float:
    return round(low + 0.75 * (high - low), 10)


def _matrices(
    con: Connection, arguments: dict[str, Any], shape: tuple[int, int], workers: Workers | None
) -> tuple[Matrix, Matrix]:
    query = script("queries/fitting/numbered_ratings")
    if workers is not None:
        by_user = remote_matrix(con, (query, arguments), shape, _ratings_of, workers)
        return by_user, by_user.transposed()
    return local_matrices(Triples(*arrays_of(con.sql(query, params=arguments))), *shape)


def _log(
    con: Connection, found: dict[str, Any], liked_from: float, latest: bool, workers: Workers | None
) -> Log:
    query, shape = (
        script("queries/fitting/numbered_events"),
        (found["users"] + found["guests"], found["items"]),
    )
    arguments = {"ordered": found["clock"] is not None, "has_orders": found["has_orders"]}
    arguments |= {"liked_from": liked_from, "latest": latest}
    if workers is not None:
        events = remote_matrix(con, (query, arguments), shape, _events_of, workers)
    else:
        events = local_matrix(con.sql(query, params=arguments), shape, _events_of)
    return dated(Log(events, found["users"], found["clock"], found["has_orders"]))


def _ratings_of(columns: list[Any], start: int, stop: int) -> Shard:
    rows, items, ratings = columns
    return Shard(start, _indptr(rows, start, stop), items, ratings)


def _events_of(columns: list[Any], start: int, stop: int) -> Events:
    rows, step, items, values, quantity, order = columns
    return Events(start, _indptr(rows, start, stop), items, values, step, quantity, order)


def _indptr(rows: Any, start: int, stop: int) -> Longs:
    return np.searchsorted(rows, np.arange(start, stop + 1, dtype=rows.dtype))


def _scale(
    by_user: Matrix, low: float | None, high: float | None, liked_from: float | None
) -> Scale:
    """The loaded scale, widened to any ratings that were inserted beyond it."""
    lows, highs = zip(*by_user.map(_extremes), strict=True)
    ends = [float(str(min(lows))), float(str(max(highs)))]  # through text, a 3.3 stays 3.3
    ends += [end for end in (low, high) if end is not None]
    low, high = min(ends), max(ends)
    if liked_from is None:
        return Scale(low, high, default_liked_from(low, high))
    if liked_from > high:
        raise OptionError(f"liked_from is {liked_from:g}, but no rating is above {high:g}")
    return Scale(low, high, liked_from)


def _has_repeats(shard: Shard) -> bool:
    return has_repeats(shard.indptr, shard.columns)


def _without_repeats(shard: Shard) -> Shard:
    return shard.keep(np.diff(shard.rows().astype(np.int64) << 32 | shard.columns, prepend=-1) != 0)


def _extremes(shard: Shard) -> tuple[np.float32, np.float32]:
    return shard.values.min(initial=np.inf), shard.values.max(initial=-np.inf)
