"""Each way of copying a database serves the same lists, and leaves the user's tables free."""

import shutil
from functools import cache

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from recsql.store import inventory
from tests.faults.harness import contents
from tests.generated import taste_groups
from tests.stockcli import run_sql


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backups")
    ratings = taste_groups(users=60, items=30)
    items = pl.DataFrame({"item_id": range(30), "title": [f"Tea's {k}" for k in range(30)]})
    recsql.load(folder / "stored.duckdb", ratings, items=items)
    recsql.fit(folder / "stored.duckdb", predictor="item_knn", clusters=2)
    with recsql.connect(folder / "in_place.duckdb") as con:
        con.from_arrow(ratings.to_arrow()).create("reviews")
        con.from_arrow(items.to_arrow()).create("products")
        con.execute("CREATE VIEW stocked AS FROM products WHERE item_id > 0")
        con.execute("SET enable_view_dependencies = true; SET enable_macro_dependencies = true")
        recsql.load(con, "reviews", items="stocked")
        recsql.erase_user(con, 5)
        recsql.fit(con, predictor="bias", clusters=2)
    recsql.publish(folder / "in_place.duckdb", folder / "snapshot.duckdb")
    return folder


def exported(db, copy, form="parquet"):
    with duckdb.connect(db, read_only=True) as con:
        con.execute(f"EXPORT DATABASE '{copy}.export' (FORMAT {form})")
    with duckdb.connect(copy) as con:
        con.execute(f"IMPORT DATABASE '{copy}.export'")


def exported_twice(db, copy):
    exported(db, copy.with_name("first.duckdb"), "csv")
    exported(copy.with_name("first.duckdb"), copy)


def copied(db, copy):
    with recsql.connect(copy) as con:
        con.execute(f"ATTACH '{db}' AS source (READ_ONLY); COPY FROM DATABASE source TO backup")


@cache
def served(db):
    with duckdb.connect(db, read_only=True) as con:
        for name in inventory.own_views(con):
            con.execute(f"FROM recsql.{name}").fetchall()
        live = con.sql("FROM recsql.recommend(3)").pl()
        return pl.concat([live, recsql.recommend(con)]), inventory.entries(con)


@pytest.mark.parametrize(
    ("kind", "back_up"),
    [
        ("stored", exported),
        ("stored", copied),
        ("in_place", exported_twice),
        ("in_place", copied),
        ("in_place", shutil.copyfile),
        ("snapshot", exported),
    ],
)
def test_a_backup_serves_the_same(files, kind, back_up, tmp_path):
    db, copy = files / f"{kind}.duckdb", tmp_path / "backup.duckdb"
    back_up(db, copy)
    assert contents(copy) == contents(db)
    (lists, objects), (expected, expected_objects) = served(copy), served(db)
    assert_frame_equal(lists, expected)
    assert objects == expected_objects
    if kind == "in_place":
        with duckdb.connect(copy) as con:
            con.execute("ALTER TABLE reviews RENAME rating TO stars; DROP TABLE reviews")
            con.execute("DROP VIEW stocked")


def test_the_older_cli_restores_an_export_and_recsql_goes_on_from_there(files, tmp_path):
    folder, copy = tmp_path / "export", tmp_path / "backup.duckdb"
    run_sql("1.5", files / "in_place.duckdb", f"EXPORT DATABASE '{folder}';")
    run_sql("1.5", copy, f"IMPORT DATABASE '{folder}';", read_only=False)
    assert_frame_equal(served(copy)[0], served(files / "in_place.duckdb")[0])
    assert recsql.fit(copy, predictor="bias", clustering="none").users == 59


def test_a_copy_attached_beside_the_original_gives_its_own_rows(files, tmp_path):
    db, copy = files / "in_place.duckdb", tmp_path / "backup.duckdb"
    shutil.copyfile(db, copy)
    with duckdb.connect(copy) as con:
        con.execute("DELETE FROM reviews WHERE user_id = 3 AND item_id % 2 = 0")
    expected = served(copy)[0]
    assert not expected.equals(served(db)[0])
    queries = f"ATTACH '{copy}' (READ_ONLY); USE backup; SELECT item_id FROM recsql.recommend(3);"
    assert run_sql("1.5", db, queries) == expected[:10].select("item_id").rows()
    with duckdb.connect(db, read_only=True) as con:
        assert con.execute(queries).fetchall() == expected[:10].select("item_id").rows()
        assert_frame_equal(recsql.recommend(con), expected[10:])
        assert len(con.sql("FROM backup.recsql.recommend(3)").fetchall()) == 10
        with pytest.raises(duckdb.Error, match="USE that database first"):
            con.execute("FROM in_place.recsql.recommend(3)").fetchall()
