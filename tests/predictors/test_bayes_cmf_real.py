"""The default predictor against its targets, from the published files to SQL's predictions."""

import duckdb
import polars as pl
import pytest

import recsql
from tests.realdata import dataset

POSITION = pl.int_range(pl.len()) + 1


@pytest.mark.parametrize(
    ("name", "file", "separator", "held_out", "target"),
    [
        pytest.param("ml-100k", "u.data", "\t", POSITION <= 20_000, 0.878, id="u1"),
        pytest.param("ml-100k", "u.data", "\t", pl.col("user_id") % 5 == 0, 1.039, id="new users"),
        pytest.param("ml-100k", "u.data", "\t", pl.col("item_id") % 5 == 0, 1.025, id="new items"),
        pytest.param("ml-1m", "ratings.dat", "::", POSITION % 5 == 0, 0.824, id="1m"),
    ],
)
def test_movielens(name, file, separator, held_out, target):
    folder = dataset(name)
    with duckdb.connect() as con:
        rows = con.sql(
            "SELECT #1 AS user_id, #2 AS item_id, #3 AS rating FROM read_csv(?, sep = ?)",
            params=[str(folder / file), separator],
        ).pl()
        test = rows.filter(held_out)
        recsql.load(con, ratings=folder)
        recsql.load(con, ratings=rows.filter(~held_out), replace=True)
        recsql.fit(con, clustering="none")
        predicted = recsql.predict(con, test.drop("rating"))["predicted_rating"]
    assert ((predicted - test["rating"]) ** 2).mean() ** 0.5 <= target
