"""Predictions for a table of pairs."""

from typing import Any

import polars as pl

from recsql.runtime.sqlfiles import script
from recsql.serving.pairs import as_table
from recsql.store.database import Database, reading


def predict(db: Database, pairs: Any, model: str = "default") -> pl.DataFrame:
    """One row for each row of `pairs` (user_id, item_id), in order.

    Columns: user_id, item_id, predicted_rating, recommended (the gate's verdict), basis.
    """
    with reading(db) as con, as_table(con, pairs, "_recsql_pairs"):
        return con.sql(script("queries/serving/predictions"), params={"model": model}).pl()
