"""Small fitted databases for the report's tests."""

from contextlib import contextmanager
from functools import cache

import numpy as np
import polars as pl
import pytest

import recsql

ALL_CHARTS = {"heat-map", "frontier", "cluster-map", "distances", "training-curves"}
# Short enough to be shown whole. Each would add an element, or set `hit`, if it were obeyed.
HOSTILE_TITLE = '<a href="x">%{x}&lt;</a></script><script>hit=1</script>'
HOSTILE_USER = "<img src=x onerror=hit=1><b>"
MODEL = "</title><!--<script>{{7*7}}'\""


def ratings():
    """150 users of three tastes, who each rate about 20 of 60 items."""
    random = np.random.default_rng(0)
    taste = np.arange(150)[:, None] % 3 == np.arange(60) % 3
    user, item = np.nonzero(random.random(taste.shape) < np.where(taste, 0.6, 0.2))
    rating = np.clip(np.round(2.2 + 2 * taste[user, item] + random.normal(0, 0.8, len(user))), 1, 5)
    return pl.DataFrame({"user_id": user, "item_id": item, "rating": rating})


@contextmanager
def fitted(rows, **options):
    with recsql.connect() as con:
        recsql.load(con, ratings=rows)
        recsql.fit(con, clusters=3, **options)
        yield con


@cache
def _shop(folder):
    path, named = folder / "hostile.duckdb", pl.lit(HOSTILE_USER) + pl.col("user_id").cast(str)
    users = pl.DataFrame({"user_id": range(150), "kind": [HOSTILE_USER, "b", "c"] * 50})
    titles = [f"{HOSTILE_TITLE}#{item}" for item in range(60)]
    with recsql.connect(path) as con:
        recsql.load(
            con,
            ratings=ratings().with_columns(user_id=named),
            users=users.with_columns(user_id=named),
            items=pl.DataFrame({"item_id": range(60), "title": titles}),
        )
        recsql.fit(con, MODEL, predictor="cmf", factors=4, clusters=3, min_precision=0.7)
        recsql.evaluate(con, MODEL)
    return path


@pytest.fixture(scope="module", name="shop")
def shop_fixture(tmp_path_factory):
    """An evaluated file whose titles, user ids, attributes and model's name are hostile."""
    return _shop(tmp_path_factory.getbasetemp())
