"""Predictions and ranks for a caller's own pairs."""

from typing import Any

import polars as pl

from recsql.runtime.sqlfiles import filled
from recsql.serving.calls import id_types, to_frame
from recsql.serving.ids import ID_COLUMNS
from recsql.serving.rules import Rules, asking
from recsql.serving.tables import as_source, offered
from recsql.store.database import Database, reading


def predict(db: Database, pairs: Any, model: str = "default") -> pl.DataFrame:
    """One row for each row of `pairs` (user_id, item_id), in order.

    Columns: user_id, item_id, predicted_rating, recommended (the gate's verdict), basis.
    """
    source = as_source(pairs, "pairs", ID_COLUMNS)
    with reading(db) as con, offered(con, source, "pairs", ID_COLUMNS):
        ids = {
            column: filled("queries/serving/as_stored", column=column, type=kind)
            for column, kind in id_types(con).items()
        }
        query = filled("queries/serving/predictions", **ids)
        return to_frame(con.sql(query, params={"model": model}))


def rerank(db: Database, pairs: Any, model: str = "default", **rules: Any) -> pl.DataFrame:
    """Every row and column of `pairs`, with its `score` and its `rank` within its user.

    Unknown items come last. It takes the filters, `exclude`, `groups` with `max_per_group`, and
    `boost`; the rows that they rule out are dropped.
    """
    source = as_source(pairs, "pairs", ID_COLUMNS)
    with (
        asking(db, Rules, rules) as question,
        offered(question.con, source, "pairs", ID_COLUMNS, others=True) as table,
    ):
        return question.call("rerank", table, model=model)
