"""Predictions for a table of pairs."""

from typing import Any

import polars as pl

from recsql.database import Database, reading
from recsql.serving.sources import as_table
from recsql.sqlfiles import script


def predict(db: Database, pairs: Any, model: str = "default") -> pl.DataFrame:
    """One row for each row of `pairs` (user_id, item_id), in order.

    Columns: user_id, item_id, predicted_rating, recommended (the gate's verdict), basis.
    """
    with reading(db) as con, as_table(con, pairs, "_recsql_pairs"):
        return con.sql(script("lists/predictions"), params={"model": model}).pl()
