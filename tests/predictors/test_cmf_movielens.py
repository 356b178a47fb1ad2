import duckdb
import polars as pl

import recsql
from tests.realdata import dataset


def rmse_on(held_out, folder, ratings, separator, couplings):
    """For each coupling, the error on the ratings that meet `held_out`, fitted on the others."""
    with duckdb.connect() as con:
        rows = con.sql(
            "SELECT #1 AS user_id, #2 AS item_id, #3 AS rating FROM read_csv(?, sep = ?)",
            params=[str(folder / ratings), separator],
        ).pl()
        test = rows.filter(held_out)
        recsql.load(con, ratings=folder)
        recsql.load(con, ratings=rows.filter(~held_out), replace=True)
        for coupling in couplings:
            recsql.fit(con, predictor="cmf", coupling=coupling, clustering="none")
            predicted = recsql.predict(con, test.drop("rating"))["predicted_rating"]
            yield ((predicted - test["rating"]) ** 2).mean() ** 0.5


def test_coupling_helps_new_items_on_movielens_100k():
    new = pl.col("item_id") % 5 == 0
    coupled, plain = rmse_on(new, dataset("ml-100k"), "u.data", "\t", ["coupled", "none"])
    assert coupled < plain - 0.005


def test_movielens_1m_meets_its_target_with_and_without_coupling():
    fifth = pl.int_range(pl.len()) % 5 == 4
    errors = rmse_on(fifth, dataset("ml-1m"), "ratings.dat", "::", ["coupled", "none"])
    assert max(errors) <= 0.849
