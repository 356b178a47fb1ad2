import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from tests.generated import fitted, taste_groups

RATINGS = taste_groups(density=0.5)


@pytest.fixture(scope="module")
def con():
    return fitted(RATINGS)


def test_similar_users_share_the_taste_group(con):
    found = recsql.similar_users(con, 6)
    assert found["rank"].to_list() == list(range(1, 11))
    assert set(found["user_id"] % 4) == {2} and 6 not in found["user_id"]


def test_similar_users_are_the_cosines_of_current_ratings():
    con = fitted(RATINGS, predictor="bias")
    con.execute("INSERT INTO reviews SELECT 900, item_id, rating FROM reviews WHERE user_id = 6")
    con.execute("DELETE FROM reviews WHERE user_id % 3 = 0 AND item_id < 9")
    means = RATINGS.group_by("item_id").agg(mean=pl.mean("rating"))
    tastes = con.table("reviews").pl().join(means, on="item_id")
    tastes = tastes.select("user_id", "item_id", taste=pl.col("rating") - pl.col("mean"))
    tastes = tastes.with_columns(
        pl.col("taste") / (pl.col("taste") ** 2).sum().over("user_id").sqrt()
    )
    cosines = tastes.join(tastes.filter(user_id=6), on="item_id").group_by("user_id")
    expected = (
        cosines.agg(
            similarity=(pl.col("taste") * pl.col("taste_right")).sum(), common=pl.len().cast(int)
        )
        .remove(user_id=6)
        .sort("similarity", descending=True)[:20]
    )
    found = recsql.similar_users(con, 6, n=20)
    assert_frame_equal(found.drop("rank"), expected)
    assert found["user_id"][0] == 900


def test_similar_items_are_bought_by_the_same_people():
    con = fitted(RATINGS.filter(pl.col("user_id") % 4 == pl.col("item_id") % 4).drop("rating"))
    found = recsql.similar_items(con, 9, deny=[1])
    assert len(found) == 10 and found["similarity"].is_sorted(descending=True)
    assert set(found["item_id"] % 4) == {1} and not {1, 9} & set(found["item_id"])


def test_best_users_are_the_lists_read_the_other_way(con):
    offers = recsql.recommend(con, allow=[11]).with_columns(fills=pl.col("reason") == "fill")
    expected = offers.sort("fills", "score", "user_id", descending=[False, True, False]).head(15)
    columns = ["user_id", "item_id", "score", "predicted_rating", "reason"]
    assert_frame_equal(recsql.best_users(con, 11, n=15)[columns], expected[columns])


def test_explain_names_rated_items_the_average_and_the_threshold(con):
    _, _, item, _, _, reason, _ = recsql.recommend(con, 6).row(0)
    found = recsql.explain(con, 6, item, n=3)
    own = RATINGS.filter(user_id=6).select("item_id", "rating").rows()
    assert len(found) == 3 and found["contribution"].is_sorted(descending=True)
    assert set(found.select("because_item_id", "because_rating").rows()) <= set(own)
    assert found["threshold"][0] == ("alpha" if reason == "high prediction" else "beta and gamma")
    in_group = RATINGS.filter(pl.col("user_id") % 4 == 2, item_id=item)["rating"].mean()
    assert found["cluster_average"][0] == pytest.approx(in_group, abs=0.5)


def test_explain_has_one_row_for_a_stranger(con):
    assert recsql.explain(con, 999, 1).select("basis", "rank").rows() == [("unknown user", None)]


def test_pairs_come_from_any_source(con, tmp_path):
    pairs = pl.DataFrame({"user_id": [5, 1, 5, 999], "item_id": [2, 7, 2, 3]})
    expected = recsql.predict(con, pairs)
    pairs.write_csv(tmp_path / "pairs.csv")
    con.from_arrow(pairs.to_arrow()).create("pairs")
    texts = pd.DataFrame({"customer": ["5", "1", "5", "999"], "product": [2.0, 7.0, 2.0, 3.0]})
    for source in (tmp_path / "pairs.csv", "pairs", pairs.to_arrow(), pairs.rows(), texts):
        assert_frame_equal(recsql.predict(con, source), expected)
    assert recsql.predict(con, pairs.clear()).schema == expected.schema
    with pytest.raises(recsql.RecsqlError, match="needs a column item_id"):
        recsql.predict(con, pairs.drop("item_id"))


@pytest.mark.parametrize(
    "call",
    [
        "recommend(1", "recommend(999, allow := []", "recommend_many('reviews'", "predict(1, 1",
        "recommend_basket([1]", "score('reviews'", "similar_items(1", "similar_users(1",
        "best_users(1", "explain(1, 1",
    ],
)  # fmt: skip
def test_an_unknown_model_is_an_error_and_not_an_empty_result(con, call):
    with pytest.raises(Exception, match="no model is named"):
        con.execute(f"SELECT count(*) FROM recsql.{call}, model := 'typo')").fetchall()
