"""What every predictor promises, through the public interface."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from recsql.fitting.settings import PREDICTORS
from tests.generated import BASE, fitted, frame, taste_groups

RATINGS = taste_groups(density=0.4)
TRAIN, TEST = RATINGS.filter(pl.row_index() % 5 > 0), RATINGS.gather_every(5)


@pytest.fixture(scope="module", params=list(PREDICTORS))
def predictor(request):
    return request.param


@pytest.fixture(scope="module")
def con(predictor):
    return fitted(TRAIN, predictor=predictor)


def rmse(predicted, rating):
    return ((predicted - rating) ** 2).mean() ** 0.5


def test_predicts_unseen_ratings_within_the_scale(con, predictor):
    predicted = recsql.predict(con, TEST)["predicted_rating"]
    assert predicted.is_between(1, 5).all()
    share = 0.95 if predictor == "bias" else 0.8
    assert rmse(predicted, TEST["rating"]) < share * rmse(TRAIN["rating"].mean(), TEST["rating"])


def test_stored_lists_equal_live_lists(con):
    live = con.sql("FROM recsql.recommend_many('reviews', n := 20)").pl()
    assert_frame_equal(recsql.recommend(con, n=20), live)


def test_a_list_shows_the_values_of_predict(con):
    lists = recsql.recommend(con)
    found = recsql.predict(con, lists)
    assert found["predicted_rating"].equals(lists["predicted_rating"])
    assert found["recommended"].equals(lists["reason"] != "fill")


def test_row_order_and_threads_do_not_change_the_model(con, predictor):
    again = fitted(TRAIN.sample(fraction=1, shuffle=True, seed=1), predictor=predictor, threads=1)
    assert_frame_equal(recsql.predict(again, TEST), recsql.predict(con, TEST), abs_tol=1e-3)
    assert_frame_equal(recsql.recommend(again), recsql.recommend(con), abs_tol=1e-3)


@pytest.mark.parametrize(("shift", "stretch"), [(-3, 5), (0, 0.1), (0, 200)])
def test_any_scale_does_as_well(con, predictor, shift, stretch):
    scaled = fitted(TRAIN.with_columns((pl.col("rating") + shift) * stretch), predictor=predictor)
    predicted = recsql.predict(scaled, TEST)["predicted_rating"] / stretch - shift
    usual = rmse(recsql.predict(con, TEST)["predicted_rating"], TEST["rating"])
    assert rmse(predicted, TEST["rating"]) == pytest.approx(usual, abs=0.01)


@pytest.mark.parametrize(
    "rows",
    [
        BASE,
        BASE[:1],
        [(user, item, 3) for user in range(20) for item in range(12) if (user + item) % 3],
        [*BASE, *(("d", item, 0.1) for item in "xyz")],
    ],
    ids=["base", "one rating", "everyone rates 3", "a constant user"],
)
def test_degenerate_data_gives_finite_values(predictor, rows):
    ratings = frame([(str(user), str(item), float(rating)) for user, item, rating in rows])
    con = fitted(ratings, predictor=predictor)
    pairs = ratings.select("user_id").unique().join(ratings.select("item_id").unique(), how="cross")
    predicted = recsql.predict(con, pairs)["predicted_rating"]
    assert predicted.is_between(ratings["rating"].min(), ratings["rating"].max()).all()
    lists = recsql.recommend(con, [*ratings["user_id"], "new"])
    assert len(lists)
    assert np.isfinite(lists.select("score", "predicted_rating").to_numpy()).all()


def test_attributes_stand_in_for_missing_ratings(predictor):
    """Users 300 and 301, and items 80 and 81, have attributes and no ratings."""
    lift = pl.col("user_id") % 2 + pl.col("item_id") % 2 - 1
    ratings = taste_groups(taste=0).with_columns((pl.col("rating") + lift).clip(1, 5))
    users = pl.DataFrame({"user_id": range(302), "mood": ["harsh", "kind"] * 151})
    items = pl.DataFrame({"item_id": range(82), "make": ["poor", "fine"] * 41})
    con = fitted(ratings, users, items, predictor=predictor)
    found = recsql.predict(con, [(300, 0), (301, 0), (0, 80), (0, 81), (301, 81)])
    assert found["basis"].to_list() == (
        ["user attributes"] * 2 + ["item attributes"] * 2 + ["user attributes, item attributes"]
    )
    harsh, kind, poor, fine, _ = found["predicted_rating"]
    assert min(kind - harsh, fine - poor) > 0.6
    assert set(recsql.similar_items(con, 81)["item_id"] % 2) == {1}


def test_new_ratings_move_a_new_users_predictions(predictor):
    con = fitted(TRAIN.filter(pl.col("user_id") >= 40), predictor=predictor)
    pairs = TEST.filter(pl.col("user_id") < 40)
    before = rmse(recsql.predict(con, pairs)["predicted_rating"], pairs["rating"])
    con.from_arrow(TRAIN.filter(pl.col("user_id") < 40).to_arrow()).insert_into("reviews")
    after = recsql.predict(con, pairs)
    assert not after["basis"].str.contains("unknown").any()
    learns_taste = predictor not in ("bias", "user_knn")
    assert rmse(after["predicted_rating"], pairs["rating"]) < before * (
        0.9 if learns_taste else 1.03
    )
