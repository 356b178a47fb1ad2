import datetime
import uuid

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal, assert_series_equal

import recsql
from recsql.stages.gate.thresholds import round_step
from tests.generated import BASE, fitted, frame, live, taste_groups

RATINGS = taste_groups()


def test_named_models_live_side_by_side():
    con = fitted(RATINGS, predictor="bias")
    first = recsql.recommend(con)
    for predictor in ("cmf", "item_knn"):
        recsql.fit(con, "other", predictor, clusters=3)
    assert con.sql(
        "SELECT model, predictor, clusters FROM recsql.models ORDER BY 1"
    ).fetchall() == [
        ("default", "bias", 10),
        ("other", "item_knn", 3),
    ]
    assert_frame_equal(recsql.recommend(con), first)
    assert_frame_equal(live(con, 1), first.filter(user_id=1))
    assert len(recsql.recommend(con, model="other")) == len(first)
    stages = con.sql("SELECT stage FROM recsql.fit_stages WHERE model = 'other'").pl()["stage"]
    assert stages.is_unique().all() and "predictor" in stages


def test_the_latest_of_a_repeated_pair_counts():
    overruled = RATINGS.head(500).with_columns(rating=6 - pl.col("rating"))
    latest = RATINGS.with_columns(sequence=2)
    repeated = fitted(pl.concat([latest, overruled.with_columns(sequence=1)]), predictor="item_knn")
    clean = fitted(latest, predictor="item_knn")
    pairs = taste_groups(seed=1).drop("rating")
    expected = recsql.predict(clean, pairs)["predicted_rating"]
    assert_series_equal(recsql.predict(repeated, pairs)["predicted_rating"], expected)
    assert_frame_equal(live(repeated, 1), recsql.recommend(repeated).filter(user_id=1))
    assert repeated.sql("FROM recsql.stale_users").fetchall() == []


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        ("UUID", lambda k: uuid.UUID(int=k)),
        ("VARCHAR", lambda k: f"0{k}'; --"),
        ("HUGEINT", lambda k: 10**30 + k),
        ("UHUGEINT", lambda k: 2**128 - 1 - k),
        ("UBIGINT", lambda k: 2**64 - 1 - k),
        ("DATE", lambda k: datetime.date(2020, 1, 1 + k)),
    ],
)
def test_ids_keep_their_type(kind, make):
    con = duckdb.connect()
    con.execute(f"CREATE TABLE r (user_id {kind}, item_id {kind}, rating INTEGER)")
    rows = [(make("abc".index(u)), make("wxyz".index(i)), rating) for u, i, rating in BASE]
    con.executemany("INSERT INTO r VALUES (?, ?, ?)", rows)
    recsql.load(con, ratings="r")
    recsql.fit(con, predictor="bias")
    stored = con.execute("SELECT item_id FROM recsql.recommendations WHERE user_id = ?", [make(0)])
    assert sorted(item for (item,) in stored.fetchall()) == sorted([make(0), make(3)])
    assert len(recsql.recommend(con, make(0))) == 2
    assert_frame_equal(recsql.recommend(con, [make(0)]), live(con, make(0)))


def test_models_survive_an_append_that_turns_ids_into_text():
    con = duckdb.connect()
    recsql.load(con, ratings=RATINGS)
    recsql.fit(con, predictor="bias")
    before = recsql.recommend(con, 1)
    recsql.load(con, ratings=frame([("guest", 1, 5.0)]), append=True)
    assert_frame_equal(live(con, 1), before.cast({"user_id": pl.String}))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"predictor": "svd"}, "predictor must be 'bayes_cmf' or"),
        ({"clusters": 0}, "clusters must be 'auto' or a whole number from 1"),
        ({"min_precision": 1.5}, "min_precision must be a number from 0 up to 1"),
        ({"factor": 3}, "did you mean factors"),
        ({"predictor": "bias", "factors": 3}, "a bias fit has no option factors"),
        ({"liked_from": 6}, "no rating is above 5"),
        ({"model": ""}, "model must be a name"),
        ({"predictor": "bias", "min_precision": 1}, r"the best reachable is 0\.[89]"),
    ],
)
def test_a_refused_fit_leaves_the_previous_model(options, message):
    con = fitted(RATINGS, predictor="bias")
    before = recsql.recommend(con, 1)
    with pytest.raises(recsql.RecsqlError, match=message):
        recsql.fit(con, **options)
    assert_frame_equal(live(con, 1), before)


def test_a_predictors_options_are_refused_for_purchases():
    with pytest.raises(recsql.RecsqlError, match="factors needs ratings"):
        fitted(RATINGS.drop("rating"), factors=8)


def test_a_floor_needs_enough_ratings():
    with pytest.raises(recsql.RecsqlError, match="too few ratings"):
        fitted(frame(BASE), min_precision=0.5)


@pytest.mark.parametrize(
    ("rough", "step"), [(4 / 40, 0.1), (9 / 40, 0.25), (20 / 40, 0.5), (3.5 / 40, 0.1), (2.4, 2.5)]
)
def test_grid_steps_are_round(rough, step):
    assert round_step(rough) == step
