import gzip
import subprocess
import sys
import zipfile
from datetime import datetime
from uuid import UUID

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from recsql.errors import InputError, LimitError
from recsql.loading import decoding, files, load
from tests.loading.reading import rows, table, types

DATA = {"user": ["007", "7"], "item": [1, 2], "rating": [3.5, 4.0]}
ROWS = [("007", 1, 3.5), ("7", 2, 4.0)]
CSV = "user,item,rating\n007,1,3.5\n7,2,4\n"


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame(DATA),
        pl.LazyFrame(DATA).cast({"user": pl.Categorical}),
        pd.DataFrame(DATA),
        pd.DataFrame(DATA).astype({"user": "category"}).set_index("user"),
        pd.DataFrame(DATA).astype({"rating": pd.SparseDtype(float)}),
        pa.table(DATA),
    ],
    ids=range(6),
)
def test_frames(con, frame):
    load(con, frame)
    assert rows(con) == ROWS
    assert con.execute("FROM duckdb_views() WHERE temporary AND NOT internal").fetchall() == []


def test_nan_is_not_an_id(con):
    report = load(con, pl.DataFrame({"user": [1.0, float("nan")], "item": [1, 2]}))
    assert rows(con) == [(1, 1, None)]
    assert "1 row(s) with no id" in str(report)


def test_parquet_keeps_its_types(con, tmp_path):
    path = tmp_path / "it's [1].parquet"
    query = "SELECT uuid '{}' AS user_id, 2::SMALLINT AS item_id, 3.3::FLOAT AS rating"
    con.sql(query.format(UUID(int=1))).write_parquet(str(path))
    load(con, path, items=pl.DataFrame({"id": [2]}))
    assert rows(con) == [(UUID(int=1), 2, 3.3)]
    assert types(con, "items") == {"item_id": "SMALLINT"}


@pytest.mark.parametrize("as_parquet", [False, True])
@pytest.mark.parametrize("unit", ["D", "M", "Q"])
def test_periods_and_half_floats(con, tmp_path, unit, as_parquet):
    frame = pd.DataFrame(DATA | {"rating": [3.3, 4.0]}).astype({"rating": "float16"})
    frame["date"] = pd.PeriodIndex(["2024-01-01", "2024-04-01"], freq=unit)
    frame.to_parquet(tmp_path / "r.parquet")
    load(con, tmp_path / "r.parquet" if as_parquet else frame)
    found = sorted(rows(con, "rating, rated_at"))
    assert found == [(3.3, datetime(2024, 1, 1)), (4.0, datetime(2024, 4, 1))]


@pytest.mark.parametrize("pattern", ["", "/**/*.parquet"])
def test_folders_give_only_missing_columns_and_finished_parts(con, tmp_path, pattern):
    folder = tmp_path / "rating=1" / "events"
    for part, user in [("date=2024-01-02", "a"), ("date=2024-01-03", "b"), ("_temporary/0", "c")]:
        (folder / part).mkdir(parents=True)
        frame = pl.DataFrame({"user": [user], "item": [1], "rating": [4.0 + (user == "b")]})
        frame.write_parquet(folder / part / "part-0.parquet")
    load(con, f"{folder}{pattern}")
    assert sorted(rows(con, "user_id, rating, day(rated_at)")) == [("a", 4, 2), ("b", 5, 3)]


def test_a_pattern_is_one_table_and_errors_name_the_part(con, write, tmp_path):
    write("user,item,rating\n7,1,5\n", "parts/a.csv")
    write("rating;item;user\n2;1;007\n", "parts/b.csv")
    load(con, f"{tmp_path}/parts/*.csv")
    assert rows(con) == [("7", 1, 5), ("007", 1, 2)]
    write("user,item,rating\n7,1,5\n8,1,bad\n", "parts/c.csv")
    with pytest.raises(InputError, match=r"c\.csv, line 3"):
        load(con, f"{tmp_path}/parts/*.csv", replace=True)


MOVIELENS = {
    "100k": {
        "u.data": "1\t2\t5\t881250949\n",
        "u.user": "1|24|M|writer|02134\n",
        "u.item": "2|Misérables, Les|01-Jan-1995||http://x" + "|0" * 19 + "\n",
    },
    "1m": {
        "ratings.dat": "1::2::5::881250949\n",
        "users.dat": "1::M::24::10::02134\n",
        "movies.dat": "2::Misérables, Les::Drama|Musical\n",
    },
    "latest": {
        "ratings.csv": "userId,movieId,rating,timestamp\n1,2,5.0,881250949\n",
        "movies.csv": 'movieId,title,genres\n2,"Misérables, Les",Drama|Musical\n',
        "tags.csv": "userId,movieId,tag,timestamp\n1,2,long,881250949\n",
    },
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("layout", MOVIELENS)
def test_a_folder_or_zip_brings_its_attributes(con, write, tmp_path, layout, packed):
    with zipfile.ZipFile(tmp_path / "ml.zip", "w") as archive:
        for name, text in MOVIELENS[layout].items():
            archive.write(write(text.encode("latin-1"), f"ml/{name}"), f"ml/{name}")
    load(con, tmp_path / ("ml.zip" if packed else "ml"))
    assert table(con, "ratings") == [(1, 2, 5, datetime(1997, 12, 4, 15, 55, 49))]
    assert table(con, "item_titles") == [(2, "Misérables, Les")]
    if layout != "latest":
        users = con.execute("SELECT age, gender, zip_code FROM recsql.users").fetchall()
        assert users == [(24, "M", "02134")]


def test_a_table_is_read_in_place_wherever_the_file_goes(tmp_path):
    odd = '"my ""data""; --"'
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        con.execute(f"CREATE SCHEMA sales; CREATE TABLE sales.{odd} AS FROM (VALUES (1, 2, 3.3)) t")
        con.execute(f"ALTER TABLE sales.{odd} RENAME col0 TO {odd}")
        con.execute(f"ALTER TABLE sales.{odd} ALTER col2 TYPE FLOAT")
        con.execute("CREATE TABLE products AS SELECT 2 AS id, 'Up' AS name")
    columns = {"user_id": 'my "data"; --', "item_id": "col1", "rating": "col2"}
    report = load(tmp_path / "shop.duckdb", f"sales.{odd}", items="products", columns=columns)
    assert report.insert_into == f'"sales".{odd}'
    (tmp_path / "shop.duckdb").rename(tmp_path / "moved.duckdb")
    with duckdb.connect() as con:
        con.execute(f"ATTACH '{tmp_path}/moved.duckdb' AS z; ALTER TABLE z.sales.{odd} ADD x INT")
        con.execute(f"INSERT INTO z.sales.{odd} VALUES (5, 2, 1, 0), (NULL, 2, 1, 0)")
        con.execute("INSERT INTO z.products VALUES (3, 'Heat'), (3, 'Heat')")
        found = con.execute("SELECT user_id, rating FROM z.recsql.rating_rows ORDER BY position")
        assert found.fetchall() == [(1, 3.3), (5, 1)]
        titles = con.execute("FROM z.recsql.item_titles ORDER BY 1").fetchall()
        assert titles == [(2, "Up"), (3, "Heat")]


@pytest.fixture
def shop(con):
    con.execute("CREATE TABLE ratings (customer INT, sku VARCHAR, stars DECIMAL(2, 1), ts INT)")
    con.execute("INSERT INTO ratings VALUES (1, 'x', 4.5, 86400), (2, 'x', NULL, 0)")
    return con


def test_a_filter_on_the_user_reaches_the_table(shop):
    shop.execute("INSERT INTO ratings SELECT n, 'y', 1, 0 FROM range(9) t(n)")
    load(shop, "ratings")
    plan = shop.execute("EXPLAIN (FORMAT JSON) FROM recsql.ratings WHERE user_id = 7").fetchall()
    scan_filters = plan[0][1].partition('"Filters"')[2].replace(" ", "")
    assert "customer=7" in scan_filters


def test_a_table_in_place_is_never_written(shop, write):
    load(shop, "ratings")
    assert table(shop, "ratings") == [(1, "x", 4.5, datetime(1970, 1, 2))]
    assert load(shop, "ratings").ratings == 1
    with pytest.raises(InputError, match="INSERT into that table"):
        load(shop, write(CSV), append=True)
    load(shop, write(CSV), replace=True)
    assert rows(shop) == ROWS
    assert shop.execute("SELECT count(*) FROM ratings").fetchall() == [(2,)]


@pytest.mark.parametrize(
    ("create", "name", "in_place"),
    [
        ("CREATE VIEW v", "V", True),
        ("CREATE TEMP TABLE t", "t", False),
        ("ATTACH ':memory:' AS other; CREATE TABLE other.t", "other.t", False),
    ],
)
def test_only_what_is_stored_in_this_database_is_read_in_place(shop, create, name, in_place):
    shop.execute(f"{create} AS FROM memory.ratings")
    load(shop, name)
    assert shop.execute("SELECT in_place FROM recsql.sources").fetchall() == [(in_place,)]
    assert rows(shop) == [(1, "x", 4.5)]


@pytest.mark.parametrize("hidden_at_load", [False, True])
def test_a_temporary_table_never_stands_in_for_the_source(shop, hidden_at_load):
    hide = "CREATE OR REPLACE TEMP TABLE ratings AS SELECT 9 AS customer, 'z' AS sku, 1 AS stars"
    if hidden_at_load:
        shop.execute(hide)
    assert load(shop, "ratings").insert_into == '"main"."ratings"'
    shop.execute(hide)
    assert rows(shop) == [(1, "x", 4.5)]
    shop.execute("DROP TABLE temp.ratings")
    shop.register("ratings", pd.DataFrame(DATA))
    assert rows(shop) == [(1, "x", 4.5)]


def test_an_attached_copy_reads_its_own_table(tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        con.execute("CREATE TABLE orders AS SELECT 1 AS customer, 2 AS sku")
        load(con, "orders")
    (tmp_path / "shop.duckdb").copy(tmp_path / "other.duckdb")
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        con.execute(f"ATTACH '{tmp_path}/other.duckdb'; UPDATE other.orders SET sku = 3")
        assert con.execute("SELECT item_id FROM other.recsql.rating_rows").fetchall() == [(3,)]
        con.execute("USE other; CREATE TEMP TABLE orders AS SELECT 1 AS customer, 4 AS sku")
        assert rows(con, "item_id") == [(3,)]


def test_the_stored_ratings_can_be_their_own_source(con, write):
    load(con, write(CSV + "7,2,1\n"))
    load(con, "recsql.ratings", replace=True)
    assert sorted(rows(con)) == [("007", 1, 3.5), ("7", 2, 2.5)]


def test_a_dropped_table_is_named(shop, write):
    load(shop, "ratings")
    shop.execute("DROP TABLE ratings")
    with pytest.raises(InputError, match="from ratings, which was dropped or changed"):
        load(shop, users=write("id,age\n1,30\n"))
    assert load(shop, write(CSV), replace=True).ratings == 2


@pytest.mark.parametrize(("source", "cause"), [("nope.csv", "no file, table"), (7, "not int")])
def test_a_wrong_source_leaves_no_database(tmp_path, source, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "shop.duckdb", source)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("rows_before", [0, 100])
def test_a_line_past_the_limit_is_refused(con, write, rows_before):
    text = CSV + "1,1,1\n" * rows_before + "x" * decoding.MAX_LINE + ",1,1\n"
    with pytest.raises(LimitError, match=f"line {4 + rows_before}: longer than"):
        load(con, write(text))


def test_unpacking_stops_at_the_limit(con, write, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 2**20)
    text = CSV + "1,1,1\n" * 2**18
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", text)
    for path in (tmp_path / "a.zip", write(gzip.compress(text.encode()))):
        with pytest.raises(LimitError, match="more than 1 MB"):
            load(con, path)


def test_the_report_has_no_control_codes(con, write):
    assert "\x1b" not in str(load(con, items=write("id,\x1b[2Jkind\n1,a\n")))


def test_loading_imports_neither_numba_nor_scipy(write, tmp_path):
    code = (
        "import sys, recsql; recsql.load(*sys.argv[1:]); print({'numba', 'scipy'} & {*sys.modules})"
    )
    command = [sys.executable, "-c", code, tmp_path / "shop.duckdb", write(CSV)]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"
