"""The order finds what is planted in a log."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from tests.generated import fitted, live, taste_groups
from tests.logs import funnel, on_days, walks


def items(lists):
    return lists["item_id"].to_list()


@pytest.fixture(scope="module")
def visits():
    return fitted(walks())


@pytest.fixture(scope="module")
def shop():
    """Items 0-9 sold best until day 80, and 10-19 since. User u rebuys item 50 + u % 40."""
    rng = np.random.default_rng(0)
    user, day = rng.integers(300, size=5000), rng.random(5000) * 100
    hit = rng.integers(10, size=5000) + 10 * (day > 80)
    item = np.choose(rng.integers(3, size=5000), [hit, 50 + user % 40, rng.integers(20, 200, 5000)])
    return pl.DataFrame({"user_id": user, "item_id": item, "rated_at": on_days(day)})


def test_a_visit_goes_on_from_its_last_item(visits):
    assert items(recsql.recommend_basket(visits, [20, 50], n=1, in_order=True)) == [57]
    assert items(recsql.recommend_basket(visits, [50, 20], n=1, in_order=True)) == [27]
    assert set(items(recsql.recommend_basket(visits, [20, 50], n=2))) == {27, 57}


def test_a_list_follows_an_insert_and_explains_it(visits):
    visits.execute("INSERT INTO reviews VALUES (900, 50, 0), (900, 20, 1)")
    assert items(recsql.recommend(visits, 900, n=1)) == [27]
    why = recsql.explain(visits, 900, 27).row(0, named=True)
    assert (why["because_item_id"], why["because_link"]) == (20, "comes next")
    assert why["signals"].startswith("comes next")


def test_an_unknown_user_gets_what_sells_now_and_a_known_one_their_repeat(shop):
    con = fitted(shop)
    assert set(items(recsql.recommend(con, -1))) == set(range(10, 20))
    best = recsql.buy_again(con, n=1)
    assert (best["item_id"] == 50 + best["user_id"] % 40).mean() > 0.9
    first = recsql.recommend(con, n=1, include_rated=True)
    assert (first["item_id"] == 50 + first["user_id"] % 40).mean() > 0.9
    assert recsql.recommend(con).join(shop, on=["user_id", "item_id"]).is_empty()

    before = live(con, 1)
    con.execute("INSERT INTO reviews VALUES (2, 5, '2099-01-01')")
    assert_frame_equal(live(con, 1), before)
    assert con.sql("SELECT user_id, new_ratings FROM recsql.stale_users").fetchall() == [(2, 1)]
    recsql.fit(con)
    assert set(items(recsql.recommend(con, -1))) == set(range(10, 20))


def test_a_cart_raises_an_item_and_a_dislike_lowers_it():
    con = fitted(funnel())
    con.execute("INSERT INTO reviews VALUES (900, 1, 'buy')")
    best, *_, worst = items(recsql.recommend(con, 900, n=99))
    con.execute(f"INSERT INTO reviews VALUES (900, {worst}, 'cart'), (900, {best}, 'dislike')")
    first, *_, last = items(recsql.recommend(con, 900, n=99))
    assert (first, last) == (worst, best)
    assert recsql.explain(con, 900, worst)["signals"][0].startswith("viewed or in the cart")


def test_the_usual_weights_are_sound_where_there_is_too_little_to_learn():
    con = fitted(walks(users=12, items=20, steps=6))
    firsts = [items(recsql.recommend_basket(con, [item], n=3)) for item in range(20)]
    assert sum((item + 7) % 20 in first for item, first in enumerate(firsts)) >= 12  # chance: 3


def test_guests_baskets_alone_give_basket_lists():
    orders = walks(steps=3).select(order_id="user_id", item_id="item_id", user_id=pl.lit(None, int))
    con = fitted(orders)
    assert set(items(recsql.recommend_basket(con, [50], n=2))) == {43, 57}
    assert recsql.recommend(con).is_empty()


def test_a_pattern_in_the_gaps_of_nearly_full_ratings_is_not_taken_for_taste():
    ratings = taste_groups(users=600, items=40, density=0.9)
    is_gap = pl.row_index() % 5 == 0
    lists = recsql.recommend(fitted(ratings.filter(~is_gap), predictor="bias"), n=3)
    assert len(lists.join(ratings.filter(is_gap), on=["user_id", "item_id"])) > 0.55 * len(lists)
