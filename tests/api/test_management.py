import duckdb
import polars as pl
import pytest

import recsql
from recsql.errors import DatabaseError, InputError, ModelError
from recsql.store import inventory, schema
from recsql.store.database import scalar
from tests.faults.harness import contents, refusal, run
from tests.generated import BASE, frame, taste_groups
from tests.shopfile import own_shop_fixture, shop_fixture  # noqa: F401
from tests.stockcli import VERSIONS, run_sql

QUICK = {"predictor": "bias", "clustering": "none"}


def own_tables(db):
    return {name: rows for name, rows in contents(db).items() if name[0] != "recsql"}


def traces(con, user, number):
    """The tables and views that still have a row of the user, by id or by number."""
    columns = con.sql(
        "SELECT table_name, column_name FROM duckdb_columns() WHERE schema_name = 'recsql' AND "
        "(column_name IN ('user_id', 'user_no') "
        "OR (table_name, column_name) = ('model_user_neighbours', 'neighbour_no'))"
    ).fetchall()
    return {
        table
        for table, column in columns
        if scalar(
            con,
            f"SELECT count(*) FROM recsql.{table} WHERE {column}::VARCHAR = ?",
            [str(user if column == "user_id" else number)],
        )
    }


def test_dropping_a_model_leaves_the_others(own_shop):
    before = recsql.recommend(own_shop, 42, model="plain").rows()
    assert recsql.models(own_shop)["model"].to_list() == ["default", "plain"]
    assert run("drop-model own.duckdb default", own_shop.parent).returncode == 0
    listed = run("models own.duckdb", own_shop.parent).stdout
    assert "plain" in listed and "default" not in listed
    with duckdb.connect(own_shop) as con:
        for table in schema.model_tables(con):
            assert not scalar(con, f"SELECT count(*) FROM recsql.{table} WHERE model = 'default'")
    assert recsql.recommend(own_shop, 42, model="plain").rows() == before
    with pytest.raises(ModelError, match="this database has 'plain'"):
        recsql.drop_model(own_shop, "default")


def test_erasing_leaves_no_row_of_a_stored_user():
    ratings = taste_groups().with_columns(pl.col("user_id") + 1000)
    users = pl.DataFrame({"user_id": range(1000, 1300), "age": [20, 30, 40] * 100})
    with duckdb.connect() as con:
        recsql.load(con, ratings=ratings, users=users)
        recsql.fit(con, predictor="user_knn", clusters=2)
        recsql.fit(con, "items", predictor="item_knn", clusters=2)
        others = recsql.recommend(con, [1006, 1008], model="items").rows()
        assert {"rating_log", "user_rows", "model_user_neighbours"} <= traces(con, 1007, 7)

        report = recsql.erase_user(con, 1007)
        assert report.ratings == len(ratings.filter(user_id=1007))
        assert (report.models, report.still_in) == (2, ()) and "Until a refit" in str(report)
        assert traces(con, 1007, 7) == set()
        assert recsql.recommend(con, [1006, 1008], model="items").rows() == others
        assert recsql.recommend(con)["user_id"].n_unique() == 299
        assert recsql.fit(con, **QUICK).ratings == len(ratings) - report.ratings


def test_a_user_in_your_own_tables_stays_out(own_shop, tmp_path):
    before = own_tables(own_shop)
    said = run("erase-user own.duckdb 42", tmp_path).stderr
    assert "reviews" in said and "customers" in said and "recsql.erased_users" in said
    with duckdb.connect(own_shop) as con:
        number = scalar(con, "SELECT count(*) FROM customers WHERE customer_id < 42")
        assert traces(con, 42, number) == {"erased_users"}
        assert recsql.recommend(con, 42)["item_id"].equals(recsql.recommend(con, -1)["item_id"])
        recsql.load(con, ratings="reviews", users="customers")
        assert recsql.fit(con, **QUICK).users == 999
        assert traces(con, 42, -1) == {"erased_users"}
        recsql.drop_model(con, "plain")
    with duckdb.connect(recsql.publish(own_shop, tmp_path / "out.duckdb"), read_only=True) as con:
        assert traces(con, 42, -1) == set()
    with pytest.raises(InputError, match="this is a snapshot"):
        recsql.erase_user(tmp_path / "out.duckdb", 7)
    assert own_tables(own_shop) == before
    with duckdb.connect(own_shop) as con:
        con.execute("DELETE FROM recsql.erased_users")
        assert recsql.fit(con, **QUICK).users == 1000


@pytest.mark.parametrize("version", VERSIONS)
def test_the_stock_cli_sees_an_erasing(version, own_shop):
    recsql.erase_user(own_shop, 42)
    query = "SELECT count(DISTINCT user_id) FROM z.recsql.ratings"
    assert run_sql(version, None, f"ATTACH '{own_shop}' AS z (READ_ONLY); {query}") == [(999,)]


@pytest.mark.parametrize("user", [123456, "7.4", "seven", None, [7, 8]])
def test_erasing_nobody_is_an_error(user, own_shop):
    before = contents(own_shop)
    with pytest.raises(InputError):
        recsql.erase_user(own_shop, user)
    assert contents(own_shop) == before


def test_uninstalling_leaves_only_the_users_tables(own_shop):
    before = own_tables(own_shop)
    recsql.erase_user(own_shop, 42)
    assert run("uninstall own.duckdb", own_shop.parent).returncode == 0
    assert contents(own_shop) == before
    with duckdb.connect(own_shop) as con:
        assert not con.sql("FROM duckdb_schemas() WHERE schema_name = 'recsql'").fetchall()
        assert recsql.load(con, ratings="reviews")


def test_uninstalling_asks_before_it_deletes_the_only_copy(tmp_path):
    db = tmp_path / "a.duckdb"
    recsql.load(db, ratings=frame(BASE), items=pl.DataFrame({"item_id": ["x"], "size": [1]}))
    with duckdb.connect(db) as con:
        con.execute("CREATE MACRO recsql.mine() AS 1")
    before = contents(db)
    assert "8 ratings are stored only in" in refusal("uninstall a.duckdb", tmp_path)
    assert contents(db) == before
    assert "your own 'mine'" in run("uninstall a.duckdb --delete-ratings", tmp_path).stderr
    with duckdb.connect(db) as con:
        assert inventory.entries(con) == [("mine", "MACRO")]
    with pytest.raises(DatabaseError, match="holds no recsql data"):
        recsql.uninstall(db)
