import numpy as np
import polars as pl
import pytest

import recsql

GROUPS, KNOWN, NEW, BLANK = 4, 600, 40, 640
GOODS = ["scarf", "pan", "novel", "tent"]


@pytest.fixture(scope="module")
def con():
    """Item i is of group i % 4, by its buyers and its title. The last 41 have no events."""
    random = np.random.default_rng(0)
    users = np.repeat(np.arange(800), 12)
    bought = GROUPS * random.integers(KNOWN // GROUPS, size=len(users)) + users % GROUPS
    titles = [f"{GOODS[i % GROUPS]} style{i % 80} no{i}" for i in range(KNOWN + NEW)]
    items = pl.DataFrame({"item_id": range(BLANK + 1), "title": [*titles, ""]})
    with recsql.connect() as con:
        con.from_arrow(items.to_arrow()).create("products")
        events = pl.DataFrame({"user_id": users, "item_id": bought})
        recsql.load(con, ratings=events, items="products", catalogue=True)
        recsql.fit(con)
        yield con


def similar(con, arguments):
    return con.sql(f"FROM recsql.similar_items({arguments})").pl()


@pytest.mark.parametrize("item", [1, 601])
def test_a_long_list_goes_past_the_stored_items_in_order(con, item):
    found = recsql.similar_items(con, item, n=140)
    assert found["rank"].to_list() == list(range(1, 141))
    assert found["item_id"].n_unique() == 140 and item not in found["item_id"]
    assert found["similarity"].is_sorted(descending=True) and found["similarity"].min() > 0
    assert set(found["item_id"] % GROUPS) == {1}
    assert found.head(10).equals(recsql.similar_items(con, item))
    assert len(recsql.similar_items(con, item, n=10**9)) == BLANK


def test_a_new_item_is_like_those_with_its_words(con):
    assert set(recsql.similar_items(con, 601, n=7)["item_id"]) == set(range(41, 600, 80))
    assert recsql.similar_items(con, BLANK).is_empty()


def test_a_filter_searches_the_whole_catalogue(con):
    found = recsql.similar_items(con, 1, n=12, where="item_id >= 600")
    assert len(found) == 12 and set(found["item_id"][:10]) == set(range(601, 640, 4))
    assert set(recsql.similar_items(con, 1, allow=[1, 2, 3, BLANK])["item_id"]) == {2, 3, BLANK}


def test_rules_leave_the_list_full(con):
    con.execute("CREATE TEMP TABLE kinds AS SELECT item_id, item_id % 4 AS label FROM products")
    found = similar(con, "1, n := 7, groups := 'kinds', max_per_group := 2")
    assert found["rank"].to_list() == list(range(1, 8))
    assert (found["item_id"] % GROUPS).value_counts()["count"].max() == 2
    assert found.head(2).equals(similar(con, "1, n := 2"))
    far = similar(con, "1, n := 130").row(-1)
    con.execute(f"CREATE TEMP TABLE pushed AS SELECT {far[1]} AS item_id, 1e6 AS boost")
    assert similar(con, "1, boost := 'pushed'").row(0) == (1, *far[1:])
    with pytest.raises(Exception, match="max_per_group must be 1 or more"):
        similar(con, "1, groups := 'kinds', max_per_group := 0")


def test_a_withdrawn_item_is_in_no_list(con):
    view = "SELECT similar_item_id FROM recsql.item_similarities WHERE item_id = 1 ORDER BY rank"
    best, *rest = recsql.similar_items(con, 1, n=21)["item_id"]
    con.execute("BEGIN")
    con.execute("DELETE FROM products WHERE item_id = ?", [best])
    listed, stored = similar(con, "1, n := 700")["item_id"], con.sql(view).pl().to_series()
    con.execute("ROLLBACK")
    assert best not in listed and listed[:20].to_list() == stored.to_list() == rest


def test_new_items_are_ranked_by_their_words(con):
    found = recsql.recommend(con, 2, among=pl.DataFrame({"item_id": range(KNOWN, BLANK + 1)}))
    assert set(found["item_id"]) == set(range(602, 640, 4))
