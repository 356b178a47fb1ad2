"""Small inputs that trip recommenders, each with the right behaviour."""

import math

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from tests.generated import BASE, fitted, frame, live, taste_groups


@pytest.fixture
def base():
    return fitted(frame(BASE))


@pytest.fixture(scope="module")
def groups():
    return fitted(taste_groups(groups=2, taste=1.3))


def items(lists):
    return lists["item_id"].to_list()


def test_fewer_users_than_clusters(base):
    assert base.sql("SELECT count(*) FROM recsql.user_clusters").fetchall() == [(3,)]


def test_rated_items_come_only_on_request(base):
    assert sorted(items(recsql.recommend(base, "a"))) == ["w", "z"]
    assert sorted(items(recsql.recommend(base, "a", include_rated=True))) == ["w", "x", "y", "z"]


def test_unseen_user_gets_liked_popular_items(base):
    lists = recsql.recommend(base, "nobody")
    assert set(items(lists)[:2]) == {"x", "z"}
    assert set(lists["reason"]) == {"popular fallback"}
    assert set(lists["user_id"]) == {"nobody"}


def test_inserted_rating_gives_a_personal_list_at_once(base):
    base.execute("INSERT INTO reviews VALUES ('d', 'x', 5)")
    lists = recsql.recommend(base, "d")
    assert sorted(items(lists)) == ["w", "y", "z"]
    assert "popular fallback" not in lists["reason"]
    assert_frame_equal(recsql.recommend(base).filter(user_id="d"), lists)


def test_predictions_for_unknown_ids_say_so(base):
    pairs = [("a", "z"), ("new", "z"), ("a", "new"), ("new", "new"), ("a", "z")]
    found = recsql.predict(base, pairs)
    assert found.select("user_id", "item_id").rows() == pairs
    assert found["basis"].to_list() == [
        "ratings", "unknown user", "unknown item", "unknown user, unknown item", "ratings",
    ]  # fmt: skip
    assert found["predicted_rating"].is_between(1, 5).all()


def test_repeated_user_gets_one_list(base):
    assert_frame_equal(recsql.recommend(base, ["a", "a"]), recsql.recommend(base, "a"))


def test_filters_apply_before_the_cut(base, groups):
    assert items(recsql.recommend(base, "a", n=5, allow={"x", "w"})) == ["w"]
    everything = items(recsql.recommend(groups, 0, n=80))
    assert items(recsql.recommend(groups, 0, n=1, allow=everything[-1:])) == everything[-1:]


def test_a_short_list_begins_a_long_one(groups):
    long = recsql.recommend(groups, n=80)
    for n in (1, 2, 10, 30):
        assert_frame_equal(recsql.recommend(groups, n=n), long.filter(pl.col("rank") <= n))


def test_ties_break_by_id():
    con = fitted(frame([("a", "seen"), *((f"u{item}", item) for item in "dbca")]))
    assert items(recsql.recommend(con, "a")) == ["a", "b", "c", "d"]


def test_the_best_of_the_rest_fill_a_list(groups):
    lists = recsql.recommend(groups, 0, n=40, alpha=4.3, beta=4.3)
    passed = lists.filter(pl.col("reason") != "fill")
    assert 0 < len(passed) < len(lists) == 40
    assert passed["rank"].max() == len(passed)
    assert passed["predicted_rating"].min() >= 4.3
    assert lists.filter(reason="fill")["score"].is_sorted(descending=True)


def test_nothing_fills_a_list_under_min_precision():
    con = fitted(taste_groups(), min_precision=0.8)
    lists = recsql.recommend(con, n=60)
    assert 0 < len(lists) < 300 * 30
    assert recsql.predict(con, lists)["recommended"].all()


def test_one_pair_has_one_value_everywhere(groups):
    _, _, item, _, value, *_ = recsql.recommend(groups, 7).row(0)
    assert [value] * 5 == [
        recsql.predict(groups, [(7, item)])["predicted_rating"][0],
        recsql.explain(groups, 7, item)["predicted_rating"][0],
        groups.sql(f"FROM recsql.predict(7, {item})").pl()["predicted_rating"][0],
        groups.sql("FROM recsql.recommend(7)").pl()["predicted_rating"][0],
        groups.sql("FROM recsql.recommendations WHERE user_id = 7 AND rank = 1").pl()[
            "predicted_rating"
        ][0],
    ]


def test_divergence_is_an_error_and_the_old_model_serves():
    con = fitted(taste_groups(), predictor="cmf")
    before = live(con, 1)
    with pytest.raises(recsql.RecsqlError, match="diverge"):
        recsql.fit(con, predictor="cmf", learning_rate=1000)
    assert_frame_equal(live(con, 1), before)


def test_opposite_tastes_get_different_lists(groups):
    first, second = (set(items(recsql.recommend(groups, user))) for user in (0, 1))
    assert len(first & second) <= 4


def test_purchases_are_ranked_with_no_prediction_and_no_gate():
    con = fitted(taste_groups().filter(pl.col("rating") >= 4).drop("rating"))
    lists = recsql.recommend(con)
    assert lists["predicted_rating"].is_null().all()
    assert set(lists["reason"]) == {"relevant"}
    assert all(map(math.isfinite, lists["score"]))
    assert_frame_equal(live(con, 3), lists.filter(user_id=3))
    assert recsql.predict(con, [(3, 1)]).row(0) == (3, 1, None, None, "no ratings")
    with pytest.raises(recsql.RecsqlError, match="no ratings to order by"):
        recsql.recommend(con, 3, order_by="rating")
