import shutil
import subprocess
import sys

import duckdb
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import recsql
from tests.generated import fitted, live, taste_groups
from tests.stockcli import VERSIONS, run_sql

RATINGS = taste_groups()
ITEMS = pl.DataFrame({"item_id": range(80)}).with_columns(
    title=pl.format("Item {}", "item_id"), in_stock=pl.col("item_id") % 3 == 0
)
item_sets = st.none() | st.sets(st.integers(0, 85), max_size=60)


@pytest.fixture(scope="module")
def con():
    return fitted(RATINGS, items=ITEMS, predictor="item_knn")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "shop.duckdb"
    recsql.load(path, ratings=RATINGS, items=ITEMS)
    recsql.fit(path)
    return path


@pytest.fixture
def path(original, tmp_path):
    return shutil.copyfile(original, tmp_path / "shop.duckdb")


@given(user=st.integers(0, 305), n=st.integers(1, 90), allow=item_sets, deny=item_sets)
def test_invariants_of_a_list(con, user, n, allow, deny):
    lists = recsql.recommend(con, user, n, allow=allow, deny=deny)
    offered = set(range(80)) - set(RATINGS.filter(user_id=user)["item_id"]) - (deny or set())
    offered &= offered if allow is None else allow
    assert lists["rank"].to_list() == list(range(1, min(n, len(offered)) + 1))
    assert lists["item_id"].is_unique().all() and set(lists["item_id"]) <= offered
    assert lists["title"].to_list() == [f"Item {item}" for item in lists["item_id"]]
    passes = recsql.predict(con, lists)["recommended"]
    order = list(zip(~passes, -lists["score"], lists["item_id"], strict=True))
    assert order == sorted(order)


@settings(max_examples=6)
@given(seed=st.integers(0, 99), density=st.sampled_from([0.02, 0.2, 0.9]), rated=st.booleans())
def test_the_kernels_shortlists_equal_the_macros(seed, density, rated):
    ratings = taste_groups(users=40, items=400, density=density, seed=seed)
    con = fitted(ratings if rated else ratings.drop("rating"), predictor="bias")
    in_sql = con.sql("FROM recsql.recommend_many('reviews', n := 20)").pl()
    assert_frame_equal(recsql.recommend(con, n=20), in_sql)


def test_every_way_to_filter_agrees(con):
    in_stock = ITEMS.filter("in_stock")
    expected = recsql.recommend(con, [1, 2], allow=in_stock["item_id"])
    con.execute("CREATE OR REPLACE VIEW stock AS FROM recsql.items WHERE in_stock")
    for options in (
        {"where": "in_stock"},
        {"among": "stock"},
        {"among": in_stock},
        {"among": ITEMS, "where": "in_stock"},
        {"deny": ITEMS.filter(~pl.col("in_stock"))["item_id"].to_numpy()},
    ):
        assert_frame_equal(recsql.recommend(con, [1, 2], **options), expected)
    in_sql = con.sql("FROM recsql.recommend(1, allow := (SELECT list(item_id) FROM stock))").pl()
    assert_frame_equal(in_sql, expected.filter(user_id=1))


def test_order_by_rating_is_the_papers_order(con):
    unrated = ITEMS.join(RATINGS.filter(user_id=5), on="item_id", how="anti")
    best = recsql.predict(con, unrated.with_columns(user_id=5)).sort(
        "recommended", "predicted_rating", "item_id", descending=[True, True, False]
    )
    lists = recsql.recommend(con, 5, order_by="rating")
    assert lists["item_id"].to_list() == best["item_id"].to_list()[:10]


def test_reason_tells_a_high_prediction_from_an_incentive(con):
    lists = recsql.recommend(con, n=50, alpha=4.0, beta=3.0, gamma=3.5)
    con.register("shown", lists.drop("predicted_rating"))
    reasons = con.sql("""
        SELECT DISTINCT reason, CASE
            WHEN predicted_rating >= 4 THEN 'high prediction'
            WHEN predicted_rating >= 3 AND cluster_average >= 3.5 THEN 'cluster incentive'
            ELSE 'fill' END
        FROM recsql.score('shown')""").fetchall()
    assert sorted(reasons) == [(r, r) for r in ("cluster incentive", "fill", "high prediction")]


def test_no_users_give_an_empty_frame(con):
    assert recsql.recommend(con, []).schema == recsql.recommend(con, 1).schema
    assert recsql.recommend(con, []).is_empty()


def test_a_basket_is_a_user_who_likes_its_items(con):
    liked = RATINGS.filter(pl.col("user_id") % 4 == 0).group_by("item_id").mean()
    basket = liked.top_k(6, by="rating")["item_id"].to_list()
    lists = recsql.recommend_basket(con, [*basket, 9999], n=5)
    assert not set(lists["item_id"]) & set(basket)
    assert lists.join(liked, on="item_id")["rating"].mean() > liked["rating"].mean() + 0.4
    assert set(recsql.recommend_basket(con, [])["reason"]) == {"popular fallback"}


@pytest.mark.parametrize("version", VERSIONS)
def test_the_stock_cli_serves_live_lists(path, version):
    query = "SELECT item_id FROM recsql.recommend({})"
    before = recsql.recommend(path, 42)["item_id"].to_list()
    assert [item for (item,) in run_sql(version, path, query.format(42))] == before
    lateral = (
        "SELECT item_id FROM (VALUES (42)) AS t (user_id), recsql.recommend(user_id) ORDER BY rank"
    )
    assert [item for (item,) in run_sql(version, path, lateral)] == before
    insert = f"INSERT INTO recsql.rating_log VALUES (42, {before[0]}, 5), (900, {before[0]}, 5)"
    run_sql(version, path, insert, read_only=False)
    everyone = recsql.recommend(path)
    for user in (42, 900):
        after = [item for (item,) in run_sql(version, path, query.format(user))]
        assert before[0] not in after
        assert after == everyone.filter(user_id=user)["item_id"].to_list()


@pytest.mark.parametrize(
    "change",
    [
        "INSERT INTO recsql.rating_log SELECT user_id, item_id, 6 - rating FROM recsql.rating_log "
        "WHERE user_id = 3",
        "UPDATE recsql.rating_log SET rating = 1 WHERE user_id = 3",
        "DELETE FROM recsql.rating_log WHERE user_id = 3 AND item_id < 60",
        "DELETE FROM recsql.rating_log WHERE user_id = 3",
        "UPDATE recsql.thresholds SET alpha = 4.9, beta = 4.9",
    ],
)
def test_stored_lists_are_never_served_stale(path, change):
    with duckdb.connect(path) as con:
        before = recsql.recommend(con)
        con.execute(change)
        now = con.sql("FROM recsql.recommend_many('recsql.ratings')").pl()
        assert not now.equals(before)
        assert_frame_equal(recsql.recommend(con), now)
        for user in (3, 4):
            assert_frame_equal(recsql.recommend(con, user), live(con, user))
            assert_frame_equal(recsql.recommend(con, [user]), live(con, user))


def test_one_unchanged_user_is_answered_from_the_stored_list(path):
    with duckdb.connect(path) as con:
        con.execute("UPDATE recsql.model_lists SET reason = 'stored'")
        con.execute("INSERT INTO recsql.rating_log VALUES (3, 0, 5), (3, 0, 5)")
        assert set(recsql.recommend(con, 4)["reason"]) == {"stored"}
        for user, options in ((3, {}), (4, {"n": 21}), (4, {"deny": [0]})):
            assert "stored" not in recsql.recommend(con, user, **options)["reason"]


@pytest.mark.parametrize(("given", "user"), [(7.4, None), ("6.5", None), (7.0, 7), ("7", 7)])
def test_a_fraction_is_not_rounded_to_somebody_elses_id(con, given, user):
    assert set(recsql.recommend(con, given)["user_id"]) == {user}
    assert_frame_equal(recsql.recommend(con, given), live(con, given))


def test_serving_imports_neither_numba_nor_scipy(path):
    program = (
        "import recsql, sys; db = sys.argv[1]; recsql.recommend(db); recsql.recommend(db, 1); "
        "recsql.predict(db, [(1, 2)]); recsql.explain(db, 1, 2); "
        "print({'numba', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, path], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 0}, "n must be"),
        ({"n": 2.5}, "n must be"),
        ({"model": "other"}, "no model is named"),
        ({"order_by": "price"}, "order_by must be"),
        ({"where": "colour = 1"}, "where must be a SQL condition on item_id, title, in_stock"),
        ({"where": "true; DROP TABLE reviews"}, "where must be"),
    ],
)
@pytest.mark.parametrize("users", [1, None])
def test_bad_requests_are_refused(con, users, options, message):
    with pytest.raises(recsql.RecsqlError, match=message):
        recsql.recommend(con, users, **options)


def test_the_gate_does_not_bury_the_few_items_that_people_pick():
    """Nearly all picks are of 25 middling items, and harsh raters like only the obscure ones."""
    rng = np.random.default_rng(0)
    user, item = np.nonzero(rng.random((1200, 150)) < np.where(np.arange(150) < 25, 0.6, 0.01))
    rating = 2.6 + 1.5 * (user % 2) + 1.5 * (item >= 25) + rng.normal(0, 0.9, len(user))
    ratings = pl.DataFrame({"user_id": user, "item_id": item, "rating": rating.round().clip(1, 5)})
    con = fitted(ratings, predictor="bias")
    recsql.fit(con, "strict", "bias", fills="last")
    assert (recsql.recommend(con)["item_id"] < 25).mean() > 0.8
    assert (recsql.recommend(con, model="strict")["item_id"] < 25).mean() < 0.6
    lists = recsql.recommend(con, n=30)
    assert_frame_equal(recsql.recommend(con, n=12), lists.filter(pl.col("rank") <= 12))
    pages = lists.group_by("user_id", (pl.col("rank") - 1) // 10).agg(pl.col("reason") == "fill")
    assert all(fills.is_sorted() for fills in pages["reason"])


def test_a_query_that_finds_nothing_allows_nothing(con):
    nothing = "(SELECT list(item_id) FROM recsql.items WHERE false)"
    assert con.sql(f"FROM recsql.recommend(1, allow := {nothing})").fetchall() == []
    for argument in ("allow := NULL", f"deny := {nothing}"):
        assert_frame_equal(con.sql(f"FROM recsql.recommend(1, {argument})").pl(), live(con, 1))


def test_alpha_raises_a_single_threshold():
    con = fitted(RATINGS, predictor="bias", gate="never")
    assert set(recsql.recommend(con, 1)["reason"]) == {"high prediction"}
    assert set(recsql.recommend(con, 1, alpha=5)["reason"]) == {"fill"}


def test_a_deleted_product_is_in_no_list_until_it_returns():
    con = duckdb.connect()
    con.from_arrow(ITEMS.to_arrow()).create("products")
    recsql.load(con, ratings=RATINGS, items="products")
    recsql.fit(con, predictor="bias")
    before = recsql.recommend(con, n=20)
    user, _, gone, *_ = before.row(0)
    con.execute(f"CREATE TABLE gone AS FROM products WHERE item_id = {gone}")
    con.execute(f"DELETE FROM products WHERE item_id = {gone}")
    for refit in (False, True):
        if refit:
            recsql.fit(con, predictor="bias")
        stored = con.sql("FROM recsql.recommendations WHERE rank <= 10").pl()
        assert len(stored) == 10 * 300
        everyone = recsql.recommend(con, n=20)
        assert len(everyone) == len(before)
        basket = recsql.recommend_basket(con, [(gone + 1) % 80], n=80)
        for lists in (stored, everyone, recsql.recommend(con, user), live(con, user), basket):
            assert gone not in lists["item_id"]
        assert recsql.best_users(con, gone).is_empty()
    con.execute("INSERT INTO products FROM gone")
    assert gone in recsql.recommend(con, user)["item_id"]
    assert gone in recsql.recommend(con).filter(user_id=user)["item_id"]


def test_knn_votes_outlast_another_fit_a_load_and_a_publish(tmp_path):
    con = fitted(RATINGS, predictor="bias")
    recsql.fit(con, "knn", "item_knn")
    stored = recsql.recommend(con, model="knn").filter(user_id=1)
    recsql.fit(con, predictor="bias")
    recsql.load(con, users=pl.DataFrame({"user_id": [1], "age": [30]}))
    for db in (con, recsql.publish(con, tmp_path / "out.duckdb")):
        assert_frame_equal(live(db, 1, "knn"), stored)


def test_ids_of_another_type_in_a_filter_match_nothing(con):
    assert recsql.recommend(con, 999, allow=["abc", 3], deny=["abc"])["item_id"].to_list() == [3]
