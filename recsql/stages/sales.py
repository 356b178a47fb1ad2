"""What sells together: how many orders hold each pair of items."""

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import script
from recsql.sparse.matrix import Matrix
from recsql.sparse.products import best_products
from recsql.stages.training import Training
from recsql.store.database import registered

# Each item keeps its share of this many pairs, so that filters have plenty to choose from.
PAIRS = 1_000_000
FEWEST_PARTNERS = 50
# In a larger log, pairs seen once are most of all pairs, and say nothing.
MOST_LINES_TO_KEEP_SINGLES = 100_000
# As in the score of sql/views/_order_pairs.sql.
PRIOR_ORDERS = 20


def store(con: Connection, model: str, data: Training) -> None:
    assert data.log is not None
    baskets = data.log.baskets()
    filled = int(
        np.count_nonzero(baskets.counts)
    )  # a visit in which nothing was bought is no order
    con.execute("INSERT INTO recsql.model_orders VALUES (?, ?)", [model, filled])
    with registered(con, "_recsql_rows", order_pairs(baskets)):
        con.execute(script("queries/stages/sales/store"), [model])


def order_pairs(baskets: Matrix) -> pa.Table:
    """Each item's strongest partners, with the orders that hold both and either."""
    orders = baskets.transposed()
    counts = orders.counts
    least = 1 if counts.sum() <= MOST_LINES_TO_KEEP_SINGLES else 2
    takes_part = counts >= least
    n_items = max(1, int(takes_part.sum()))
    room = min(n_items, max(FEWEST_PARTNERS, PAIRS // n_items))
    scale = (takes_part / np.sqrt(counts + PRIOR_ORDERS)).astype(np.float32)
    pairs = best_products(orders, baskets.whole(), room * takes_part, scale)
    pairs = pairs._replace(values=np.rint(pairs.values / scale[pairs.columns]))
    pairs = pairs.keep(pairs.values >= least)
    items = pairs.rows()
    return pa.table(
        {
            "item_no": items,
            "other_no": pairs.columns,
            "orders": pairs.values.astype(np.int32),
            "item_orders": counts[items],
            "other_orders": counts[pairs.columns],
        }
    )
