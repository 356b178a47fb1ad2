"""A small shop's order lines with planted habits, and a file fitted on them once for a test run."""

from datetime import datetime, timedelta
from functools import cache

import numpy as np
import polars as pl
import pytest

import recsql

BAG, TORCH, BATTERY, ODDITY, CRAZE, NEW = 0, 1, 2, 38, 39, (40, 41, 42)
ITEMS = pl.DataFrame({"item_id": range(43)}).with_columns(
    title=pl.format("Item {}", "item_id"),
    category=pl.format("aisle {}", pl.col("item_id") % 6),
    in_stock=pl.col("item_id") % 7 != 3,
)


def _lines():
    """Most orders hold a bag, a torch brings batteries, and a craze starts in the last weeks."""
    rng, rows = np.random.default_rng(0), []
    for order in range(900):
        items = {*rng.integers(3, 38, 2).tolist()}
        items |= {BAG} if rng.random() < 0.7 else set()
        items |= {CRAZE} if order > 820 and order % 3 == 0 else set()
        if order % 6 == 0:
            items |= {TORCH, BATTERY} if rng.random() < 0.4 else {TORCH}
            items |= {ODDITY} if order in (6, 12) else set()
        user = None if order % 5 == 0 else int(rng.integers(150))
        time = datetime(2026, 1, 1) + timedelta(hours=8 * (order // 2))
        rows += [(order, user, item, 1, time) for item in (*items, max(items))]
    names = ["order_id", "user_id", "item_id", "quantity", "ordered_at"]
    return pl.DataFrame(rows, names, orient="row", infer_schema_length=None)


LINES = _lines()


@cache
def _store(folder):
    path = folder / "orders.duckdb"
    recsql.load(path, LINES, items=ITEMS)
    recsql.fit(path)
    return path


@pytest.fixture(scope="module", name="store")
def store_fixture(tmp_path_factory):
    return _store(tmp_path_factory.getbasetemp())


def pair_counts(lines, item):
    """bought_together's counts, from rows of order_id and item_id."""
    lines = lines.unique(["order_id", "item_id"]).select("order_id", "item_id")
    own = lines.filter(item_id=item)
    share = lines.group_by("item_id").agg(share=pl.len() / lines["order_id"].n_unique())
    both = lines.join(own, on="order_id", how="semi").filter(pl.col("item_id") != item)
    counts = both.group_by("item_id").len("orders").join(share, on="item_id")
    confidence = pl.col("orders") / len(own)
    return counts.select(
        "item_id",
        pl.col("orders").cast(int),
        confidence=confidence,
        lift=confidence / pl.col("share"),
    )
