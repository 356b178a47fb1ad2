"""Every user's list: the kernel narrows the pairs to a shortlist, and SQL scores and orders it."""

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.fitting.ranking import Ranking
from recsql.fitting.settings import FitOptions
from recsql.kernels.arrays import joined
from recsql.runtime.progress import steps
from recsql.runtime.sqlfiles import script
from recsql.stages.ordering.features import Describer
from recsql.stages.ordering.lists import shortlists
from recsql.stages.training import Training
from recsql.store.database import registered

PAIRS_PER_QUERY = 1_000_000


def store_lists(
    con: Connection, model: str, data: Training, ranking: Ranking, options: FitOptions
) -> None:
    assert data.log is not None
    offered = np.ones(data.n_items, bool)
    offered[con.execute(script("queries/fitting/withdrawn")).fetchnumpy()["number"]] = False
    describer = Describer.of(ranking.sources, data.log, offered)
    candidates = max(options.candidates, options.stored)
    sizes = candidates if data.scale else options.stored, candidates  # only ratings reorder them
    network = ranking.order.network
    users, items, relevance = joined(
        shortlists(data.log, describer, network, sizes, options.include_rated)
    )
    is_new = describer.is_new[items]
    pairs = pa.table({"asker": users, "item_no": items, "relevance": relevance, "is_new": is_new})
    starts = np.unique(np.searchsorted(users, users[::PAIRS_PER_QUERY]))
    for start, length in steps(np.c_[starts, np.diff([*starts, len(users)])].astype(int), "lists"):
        with registered(con, "_recsql_shortlists", pairs.slice(start, length)):
            con.execute(
                script("queries/fitting/store_lists"), {"model": model, "n": options.stored}
            )
