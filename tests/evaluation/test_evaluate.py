import datetime
import math
import statistics

import duckdb
import polars as pl
import pytest

import recsql
from tests.generated import BASE, fitted, frame, taste_groups

RATINGS = taste_groups()
METHODS = [
    "model", "recommend everything", "popularity", "no gate", "one cluster", "random clusters",
]  # fmt: skip


def loaded(ratings):
    con = duckdb.connect()
    recsql.load(con, ratings=ratings)
    return con


def by_method(result, measure):
    return dict(result.select("method", measure).rows())


def test_measures_equal_a_count_made_outside():
    train = RATINGS.filter(pl.row_index() % 5 > 0)
    test = pl.concat([RATINGS.gather_every(5), frame([(999, 1, 5.0), (1, 999, 4.0)])])
    con = fitted(train, predictor="item_knn")
    row = recsql.evaluate(con, test=test, n=5).row(0, named=True)

    found = recsql.predict(con, test)
    error, liked = found["predicted_rating"] - test["rating"], test["rating"] >= 4
    hits = (liked & found["recommended"]).sum()
    likes = test.filter(liked, pl.col("user_id") != 999)  # who has no training rating
    lists = recsql.recommend(con, likes["user_id"], n=5)
    gains = [
        sum(1 / math.log2(rank + 1) for rank in lists.join(own, on=["user_id", "item_id"])["rank"])
        / sum(1 / math.log2(k + 2) for k in range(min(5, len(own))))
        for own in likes.partition_by("user_id")
    ]
    expected = {
        "rmse": (error**2).mean() ** 0.5,
        "mae": error.abs().mean(),
        "precision": hits / found["recommended"].sum(),
        "recall": hits / liked.sum(),
        "f1": 2 * hits / (liked.sum() + found["recommended"].sum()),
        "ndcg": sum(gains) / len(gains),
        "ndcg_se": statistics.stdev(gains) / len(gains) ** 0.5,
        "test_users": len(gains),
        "coverage": lists["item_id"].n_unique() / 80,
        "fallback_share": (found["basis"] != "ratings").mean(),
        "test_ratings": len(test),
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    assert row["fallback_share"] >= 2 / len(test)


def test_the_gate_earns_its_place_where_taste_groups_exist():
    result = recsql.evaluate(
        loaded(taste_groups(1000, 200, 10, density=0.15)), predictor="item_knn"
    )
    assert result["method"].to_list() == METHODS
    f1, ndcg = by_method(result, "f1"), by_method(result, "ndcg")
    assert f1["model"] > max(f1[name] for name in METHODS[1:]) + 0.05
    assert ndcg["model"] > ndcg["popularity"]
    assert by_method(result, "recall")["recommend everything"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_gate_is_no_worse_where_they_do_not(seed):
    con = loaded(taste_groups(600, 150, taste=0, seed=seed))
    f1 = by_method(recsql.evaluate(con, predictor="bias", metrics=["f1"]), "f1")
    assert f1["model"] >= f1["no gate"] - 0.002


@pytest.mark.parametrize(
    ("split", "share", "fallback"),
    [
        ("random", 0.2, 0),
        ("kfold", 1, 0),
        ("time", 0.2, 1),
        ("cold_start", 0.17, 0),
        ("new_users", 0.2, 1),
        ("new_items", 0.2, 1),
    ],
)
def test_splits(split, share, fallback):
    """Each user rates on a day of their own, so the last fifth of the time is all new users."""
    dated = RATINGS.with_columns(rated_at=datetime.date(2020, 1, 1) + pl.duration(days="user_id"))
    result = recsql.evaluate(loaded(dated), split=split, predictor="bias", metrics="rmse")
    assert result.columns == ["method", "rmse", "fallback_share", "test_ratings"]
    assert result["test_ratings"][0] / len(RATINGS) == pytest.approx(share, abs=0.08)
    assert result["fallback_share"][0] == pytest.approx(fallback, abs=0.03)


def test_only_a_stored_models_own_result_is_kept():
    con = fitted(RATINGS, predictor="bias")
    kept = "SELECT split, rmse FROM recsql.metrics WHERE method = 'model' AND split <> 'tuning'"
    recsql.evaluate(con, predictor="cmf", metrics="rmse")
    assert con.sql(kept).fetchall() == []
    for _ in range(2):
        result = recsql.evaluate(con, metrics="rmse")
    assert con.sql(kept).fetchall() == [("random", result["rmse"][0])]


def test_purchases_get_ranking_measures_alone():
    con = loaded(RATINGS.filter(pl.col("rating") >= 4).drop("rating"))
    result = recsql.evaluate(con)
    assert result["method"].to_list() == ["model", "popularity"]
    assert result["rmse"].is_null().all() and result["ndcg"][0] > result["ndcg"][1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split": "time"}, "needs dates"),
        ({"split": "last"}, "needs dates or a sequence"),
        ({"metrics": "auc"}, "metrics must be among"),
        ({"model": "other"}, "no model is named"),
        ({"split": "cold_start"}, "too few ratings"),
    ],
)
def test_bad_requests_are_refused(options, message):
    with pytest.raises(recsql.RecsqlError, match=message):
        recsql.evaluate(loaded(frame(BASE)), **options)
