"""What a snapshot holds of an event log, and what it must not give away."""

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from recsql.errors import InputError, ModelError, OptionError
from tests.faults.harness import run
from tests.generated import dated_orders, fitted, taste_groups

QUICK = {"predictor": "bias", "clusters": 2}
# A mean times its count, less the ratings that the file shows, leaves any that it does not show.
SUBTRACTION = """
    SELECT a.item_id, round(a.overall_average * (count(*) + 1) - sum(r.rating)) AS rating
    FROM (SELECT DISTINCT item_id, overall_average FROM recsql.cluster_averages) AS a
    JOIN recsql.ratings AS r USING (item_id)
    GROUP BY a.item_id, a.overall_average
    HAVING abs(a.overall_average - avg(r.rating)) > 1e-5
"""


def test_an_erased_users_ratings_cannot_be_worked_out(tmp_path):
    ratings, out = taste_groups(users=60, items=30), tmp_path / "out.duckdb"
    with fitted(ratings, **QUICK) as con:
        recsql.erase_user(con, 42)
        found = con.execute(SUBTRACTION).fetchall()
        assert found and {*found} <= {*ratings.filter(user_id=42).drop("user_id").rows()}
        with pytest.raises(ModelError, match="could be worked out from 'default'"):
            recsql.publish(con, out)
        assert not list(tmp_path.iterdir())
        recsql.fit(con, **QUICK)
        recsql.publish(con, out)
    with duckdb.connect(out, read_only=True) as con:
        assert con.execute(SUBTRACTION).fetchall() == []


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Orders with guests, returns, views and some stars. The user 7 is erased."""
    path = tmp_path_factory.mktemp("contents") / "shop.duckdb"
    with recsql.connect(path) as con:
        con.from_arrow(dated_orders(users=60, items=30).to_arrow()).create("raw")
        con.execute("""
            CREATE TABLE lines AS
            SELECT nullif(user_id, 0) AS user_id, item_id, rated_at,
                concat(user_id, '/', dayofyear(rated_at)) AS order_id, 2 AS quantity,
                if(hash(raw) % 7 = 0, 'view', 'purchase') AS event,
                if(hash(raw) % 7 > 4, 1 + hash(rated_at, item_id) % 5, NULL)::INT AS rating
            FROM raw;
            INSERT INTO lines
            SELECT * REPLACE (-1 - item_id % 2 AS quantity, rated_at + INTERVAL 1 DAY AS rated_at)
            FROM lines WHERE user_id % 5 = 2 AND item_id % 3 = 0 AND rating IS NULL;
            CREATE TABLE products AS
            SELECT k AS item_id, 'Tea ' || k AS name, k % 3 AS "In stock", 'secret' AS cost
            FROM range(32) AS t (k)
        """)
        recsql.load(con, "lines", items="products")
        guests = "SELECT count(*) FROM recsql.events WHERE user_id IS NULL"
        before = con.execute(guests).fetchall()
        for wrong in ("007", "7e0", " 7"):
            with pytest.raises(InputError, match="holds nothing of a user"):
                recsql.erase_user(con, wrong)
        recsql.erase_user(con, 7)
        assert con.execute(guests).fetchall() == before != [(0,)]
        recsql.fit(con, **QUICK)
        con.execute("INSERT INTO lines VALUES (9, 1, '2024-06-01', 'late', 1, 'purchase', NULL)")
    path.chmod(0o600)
    done = run(["publish", path, "out.duckdb", "--item-columns", "in stock"], path.parent)
    assert done.returncode == 0, done.stderr
    return path


@pytest.mark.parametrize(
    "rows",
    [
        "recommend_many('recsql.ratings', include_rated := true)",
        "buy_again(12)",
        "bought_together(3)",
        "trending()",
        "stale_users",
        "ratings ORDER BY ALL",
        "ratings WHERE user_id = 7 UNION ALL BY NAME FROM recsql.stored_list(12)",
    ],
)
def test_a_snapshot_of_a_log_answers_as_its_source(shop, rows):
    found = []
    for path in (shop, shop.with_name("out.duckdb")):
        with duckdb.connect(path, read_only=True) as con:
            found.append(con.sql(f"FROM recsql.{rows}").pl())
    assert len(found[0])
    assert_frame_equal(*found, check_row_order=False)


def test_it_carries_the_named_item_columns_alone(shop, tmp_path):
    out, condition = shop.with_name("out.duckdb"), '"In stock" > 1'
    lists = recsql.recommend(out, [3, 9], where=condition)
    assert_frame_equal(lists, recsql.recommend(shop, [3, 9], where=condition))
    assert set(lists["item_id"] % 3) == {2} and not lists.filter(pl.col("title").is_null()).height
    assert b"secret" not in out.read_bytes()
    with pytest.raises(OptionError, match="In stock, cost, not 'price'"):
        recsql.publish(shop, tmp_path / "out.duckdb", item_columns=["price"])


def test_a_new_snapshot_is_no_more_readable_than_its_source(shop):
    assert shop.with_name("out.duckdb").stat().st_mode & 0o777 == 0o600
