"""Tables of the user's own that change under recsql, or stand in its way."""

import duckdb
import pytest

import recsql
from recsql.errors import DatabaseError
from recsql.runtime.sqlfiles import script
from tests.faults.harness import contents, refusal
from tests.shopfile import own_shop_fixture, shop_fixture  # noqa: F401

CHANGES = {
    "DROP TABLE reviews": "ratings",
    "ALTER TABLE reviews RENAME stars TO points": "ratings",
    "ALTER TABLE reviews ALTER stars TYPE VARCHAR USING repeat('*', stars::INTEGER)": "ratings",
    "ALTER TABLE reviews ALTER customer_id TYPE VARCHAR USING 'c' || customer_id": "ratings",
    "ALTER TABLE products DROP title": "items",
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_source_that_was_dropped_or_changed(change, own_shop):
    with duckdb.connect(own_shop) as con:
        con.execute(change)
    before = contents(own_shop)
    expected = f"the {CHANGES[change]} are read from .* dropped or changed"
    assert "dropped or changed" in refusal("recommend own.duckdb 42", own_shop.parent)
    with pytest.raises(DatabaseError, match=expected):
        recsql.fit(own_shop, predictor="bias")
    assert contents(own_shop) == before
    assert len(recsql.models(own_shop)) == 2
    recsql.uninstall(own_shop)


def test_a_change_that_keeps_the_meaning_is_followed(own_shop):
    before = recsql.recommend(own_shop, 42).rows()
    with duckdb.connect(own_shop) as con:
        con.execute(
            "ALTER TABLE reviews ALTER stars TYPE VARCHAR; ALTER TABLE reviews ADD note TEXT"
        )
    assert recsql.recommend(own_shop, 42).rows() == before


@pytest.mark.parametrize("name", ["meta", "rating_log", "Users", "thresholds", "model_notes"])
def test_a_table_of_the_users_is_never_taken_for_ours(name, folder):
    db = folder / "theirs.duckdb"
    with duckdb.connect(db) as con:
        con.execute(
            f"CREATE SCHEMA recsql; CREATE TABLE recsql.{name} AS SELECT 'default' AS model"
        )
    before = contents(db)
    with pytest.raises(DatabaseError, match=f"already holds your own {name.lower()}"):
        recsql.load(db, ratings=folder / "ratings.csv")
    for work in (recsql.fit, recsql.uninstall, recsql.models):
        with pytest.raises(DatabaseError, match="holds no recsql data"):
            work(db)
    assert contents(db) == before


def test_other_tables_in_the_schema_are_left_alone(folder):
    with duckdb.connect() as con:
        con.execute(script("install"))
        con.execute("CREATE TABLE recsql.notes AS SELECT 1")
        recsql.load(con, ratings=folder / "ratings.csv")
        con.execute("CREATE TABLE recsql.model_notes AS SELECT 'default' AS model")
        recsql.fit(con, predictor="bias", clustering="none")
        recsql.uninstall(con, delete_ratings=True)
        assert con.sql("FROM recsql.notes, recsql.model_notes").fetchall() == [(1, "default")]
