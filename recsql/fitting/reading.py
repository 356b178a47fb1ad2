"""From the loaded tables to the numbered arrays that the stages learn from."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from duckdb import DuckDBPyConnection as Connection

from recsql.attributes import Attributes, read_attributes
from recsql.errors import ModelError, OptionError
from recsql.kernels.arrays import Shard, Side, Triples
from recsql.kernels.sparse import has_repeats
from recsql.runtime.sqlfiles import script
from recsql.sparse.matrix import Matrix
from recsql.sparse.scaleout import Workers
from recsql.sparse.scaleout.matrix import remote_matrices
from recsql.stages.training import Scale, Training, local_matrices
from recsql.store.database import scalar


@contextmanager
def numbering(con: Connection) -> Iterator[None]:
    """Keep the temporary tables `_recsql_users` and `_recsql_items` (id, number) for the block."""
    con.execute(script("queries/fitting/numbering"))
    yield  # on a failure, the rollback drops them
    con.execute("DROP TABLE _recsql_users; DROP TABLE _recsql_items")


def read_training(
    con: Connection, liked_from: float | None, seed: int, workers: Workers | None = None
) -> Training:
    """Read the ratings. Attributes are read when a stage first asks for them."""
    first = con.execute("SELECT rating FROM recsql.rating_rows LIMIT 1").fetchall()
    if not first:
        raise ModelError("there are no ratings to learn from: `load` some first")
    # Dropping repeats is the slowest part of reading, and most tables have none.
    by_user, by_item = _matrices(con, "recsql.rating_rows", workers)
    if any(by_user.map(_has_repeats)):
        by_user, by_item = _matrices(con, "recsql.ratings", workers)

    @cache
    def attributes(side: Side) -> Attributes | None:
        return read_attributes(con, side, f"_recsql_{side}s")

    scale = None if first[0][0] is None else _scale(by_user, liked_from)
    return Training(by_user, by_item, scale, seed, attributes=attributes)


def default_liked_from(low: float, high: float) -> float:
    return round(low + 0.75 * (high - low), 10)


def _matrices(con: Connection, ratings: str, workers: Workers | None) -> tuple[Matrix, Matrix]:
    n_users = scalar(con, "SELECT count(*) FROM _recsql_users")
    n_items = scalar(con, "SELECT count(*) FROM _recsql_items")
    if workers is not None:
        return remote_matrices(con, ratings, n_users, n_items, workers)
    table = con.sql(
        script("queries/fitting/numbered_ratings"), params={"ratings": ratings}
    ).to_arrow_table()
    triples = Triples(*(np.require(column.to_numpy(), requirements="W") for column in table))
    return local_matrices(triples, n_users, n_items)


def _scale(by_user: Matrix, liked_from: float | None) -> Scale:
    lows, highs = zip(*by_user.map(_extremes), strict=True)
    low, high = float(str(min(lows))), float(str(max(highs)))  # through text, a 3.3 stays 3.3
    if liked_from is None:
        return Scale(low, high, default_liked_from(low, high))
    if liked_from > high:
        raise OptionError(f"liked_from is {liked_from:g}, but no rating is above {high:g}")
    return Scale(low, high, liked_from)


def _has_repeats(shard: Shard) -> bool:
    return has_repeats(shard.indptr, shard.columns)


def _extremes(shard: Shard) -> tuple[np.float32, np.float32]:
    return shard.values.min(initial=np.inf), shard.values.max(initial=-np.inf)
