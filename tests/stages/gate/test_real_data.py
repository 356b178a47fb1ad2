"""`min_precision` on the ratings that came after the fit."""

import duckdb
import pytest

import recsql
from recsql.fitting.pipeline import fit_model
from recsql.fitting.rounds import Needs
from recsql.fitting.settings import Settings
from tests.realdata import dataset


@pytest.mark.parametrize("known", [80_000, 90_000])
@pytest.mark.parametrize(("name", "liked_from"), [("ml-100k", 4), ("movietweetings-100k", 8)])
def test_the_floor_holds_on_the_next_tenth_in_time(name, liked_from, known):
    with duckdb.connect() as con:
        recsql.load(con, dataset(name))
        users, items = (con.sql(f"FROM recsql.{side}").pl() for side in ("users", "items"))
        rows = con.sql("SELECT user_id, item_id, rating, rated_at FROM recsql.rating_rows").pl()
    rows = rows.sort("rated_at", "user_id", "item_id")
    later = rows.slice(known, 10_000)
    with duckdb.connect() as con:
        recsql.load(con, rows.head(known), users if len(users) else None, items, zero="rating")
        settings = Settings.parse({"min_precision": 0.7, "liked_from": liked_from})
        fit_model(con, "default", settings, Needs(lists=False))
        passed = recsql.predict(con, later)["recommended"]
    liked = later["rating"] >= liked_from
    assert liked.filter(passed).mean() >= 0.69
    assert passed.filter(liked).mean() > 0.35
