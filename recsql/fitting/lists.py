"""Every user's list: the kernel narrows the pairs to a shortlist, and SQL scores and orders it."""

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.fitting.model_tables import edges
from recsql.kernels.arrays import Flags, Neighbours, joined
from recsql.runtime.progress import steps
from recsql.runtime.sqlfiles import script
from recsql.sparse.matrix import only_rows
from recsql.stages.candidates import Ranker, shortlist
from recsql.stages.training import Training
from recsql.store.database import registered

PAIRS_PER_QUERY = 1_000_000


def shortlists(data: Training, ranker: Ranker, size: int, users: Flags | None = None) -> pa.Table:
    """The columns asker, item_no and relevance: `size` rows for each of `users` with ratings."""
    histories = data.by_user if users is None else data.by_user.transform(only_rows, users)
    liked_from = data.scale.liked_from if data.scale else 0.0
    parts = histories.map(shortlist, ranker, liked_from, size)
    whole = Neighbours(*joined(parts))
    return pa.table(list(edges(whole)), names=["asker", "item_no", "relevance"])


def store_lists(con: Connection, model: str, pairs: pa.Table, n: int) -> None:
    askers = pairs["asker"].to_numpy()
    starts = np.unique(np.searchsorted(askers, askers[::PAIRS_PER_QUERY]))
    for start, length in steps(np.c_[starts, np.diff([*starts, len(askers)])], "lists"):
        with registered(con, "_recsql_shortlists", pairs.slice(start, length)):
            con.execute(script("queries/fitting/store_lists"), {"model": model, "n": n})
