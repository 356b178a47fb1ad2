"""Ids reach SQL exactly, from whatever shape they are held in, or are refused."""

import uuid
from collections import namedtuple
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal

import recsql
from recsql.serving.ids import read_id, read_ids
from recsql.serving.words import Words
from tests.generated import fitted, taste_groups

RATINGS = taste_groups(users=30, items=12, density=0.3)
TWO = "SELECT unnest([6, 9]) AS item_id"
Row = namedtuple("Row", "title item_id")
SHAPES = {
    "rows": lambda con: con.execute(TWO).fetchall(),
    "a row with a list": lambda con: con.execute(f"SELECT list(item_id) FROM ({TWO})").fetchall(),
    "a relation": lambda con: con.sql(f"SELECT 'x' AS title, * FROM ({TWO})"),
    "a stream": lambda con: con.sql(TWO).to_arrow_reader(),
    "named rows": lambda con: [Row("a", 6), Row("b", 9)],
    "dicts": lambda con: [{"item_id": 6, "price": 1}, {"item_id": 9, "price": 2}],
    "columns": lambda con: {"item_id": [6, 9]},
    "a set": lambda con: {6, 9},
    "a generator": lambda con: (item for item in (6, None, 9)),
    "an array": lambda con: np.array([6.0, np.nan, 9.0], np.float32),
    "a 2-D array": lambda con: np.array([[6], [9]]),
    "a lone column": lambda con: pl.DataFrame({"banned": [6, 9]}),
    "a usual name": lambda con: pd.DataFrame({"price": [1, 2], "Product ID": [6, 9]}),
    "a lazy frame": lambda con: pl.LazyFrame({"user_id": [1, 2], "item_id": [6, 9]}),
    "an index": lambda con: pd.DataFrame({"item_id": [6, 9], "n": [1, 2]}).set_index("item_id"),
    "a series": lambda con: pd.Series([6, pd.NA, 9], dtype="Int64"),
    "an Arrow table": lambda con: pa.table({"item_id": ["6", "9"]}),
    "an Arrow array": lambda con: pa.chunked_array([[6], [9]]),
    "decimals": lambda con: [Decimal("6.00"), Decimal(9)],
    "a text": lambda con: "6, 9",
}


@pytest.fixture(scope="module")
def con():
    return fitted(RATINGS, predictor="bias")


def items(lists):
    return set(lists["item_id"])


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_every_shape_filters(con, shape):
    assert items(recsql.recommend(con, 999, 20, deny=shape(con))) == set(range(12)) - {6, 9}


@pytest.mark.parametrize("shape", ["rows", "a relation", "a stream", "a lazy frame", "a series"])
def test_every_argument_reads_the_same_shapes(con, shape):
    shape = SHAPES[shape]
    assert items(recsql.recommend(con, 999, allow=shape(con))) == {6, 9}
    assert items(recsql.recommend(con, 999, among=shape(con))) == {6, 9}
    expected = recsql.recommend_basket(con, [6, 9])
    assert_frame_equal(recsql.recommend_basket(con, shape(con)), expected)


def test_users_come_as_rows_frames_and_tables(con, tmp_path):
    expected = recsql.recommend(con, [10, 2])
    assert expected["user_id"].unique(maintain_order=True).to_list() == [2, 10]
    frame = pl.DataFrame({"age": [30, 40, 30], "customer_id": [10, 2, 10]})
    frame.write_csv(tmp_path / "segment.csv")
    for asked in (
        {"users": [(10,), (2,), ("2.0",)]},
        {"users": frame},
        {"users": Words(["10,2"])},
        {"users_from": frame},
        {"users_from": tmp_path / "segment.csv"},
    ):
        assert_frame_equal(recsql.recommend(con, **asked), expected)
    assert_frame_equal(recsql.similar_users(con, (2,)), recsql.similar_users(con, np.int8(2)))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([(1, 6), (1, 9)], "one id in each row"),
        (np.array([[6, 9]]), "one id in each row"),
        (pl.DataFrame({"a": [6], "b": [9]}), "needs a column item_id"),
        (pl.DataFrame({"user_id": [6]}), "needs a column item_id"),
        ({6: "six"}, "needs a column item_id"),
        (pl.Series([True, False]), "not true and false"),
        (np.array([True]), "not true and false"),
        ([2.0**53], "rounded id"),
        ([float("inf")], "rounded id"),
        (duckdb.connect(), "must hold ids"),
        (len, "must hold ids"),
        ("reviews", "'reviews' is none"),
        ("[6, 9]", "is none"),
    ],
)
def test_a_filter_that_is_not_understood_is_refused(con, given, message):
    with pytest.raises(recsql.RecsqlError, match=f"^deny .*{message}"):
        recsql.recommend(con, 1, deny=given)


@pytest.mark.parametrize("nothing", [[], set(), [None], "", pl.DataFrame({"item_id": []})])
def test_an_empty_allow_gives_no_rows(con, nothing):
    assert recsql.recommend(con, 1, allow=nothing).is_empty()
    assert recsql.recommend(con, allow=nothing).is_empty()


@pytest.mark.parametrize("given", [None, float("nan"), [1, 2], []])
def test_one_id_is_exactly_one(given):
    with pytest.raises(recsql.RecsqlError, match="user must be one id"):
        read_id(given, "user")


def test_bytes_read_as_duckdb_prints_them():
    every = bytes(range(256))
    [(printed,)] = duckdb.execute("SELECT ?::BLOB::VARCHAR", [every]).fetchall()
    assert read_ids([every], "users", "user_id") == [printed]


def test_a_padded_number_is_nobody(con):
    assert set(recsql.recommend(con, "007")["user_id"]) == {None}
    everyone = recsql.recommend(con, ["007", "abc", *range(8, 30)])
    assert 7 not in everyone["user_id"] and everyone["user_id"].null_count() == 10
    assert 7 in items(recsql.recommend(con, 999, 20, deny=["007"]))
    assert recsql.predict(con, [("007", "1e1"), ("7", 7.4)])[:, :2].rows() == [
        (None, None),
        (7, None),
    ]


def test_a_text_id_may_hold_a_comma():
    names = dict(enumerate(["a", "b", "a,b", "c, d"]))
    ratings = RATINGS.cast({"user_id": str}).with_columns(
        pl.col("item_id").replace_strict(names, default=pl.format("x{}", "item_id"))
    )
    con = fitted(ratings, predictor="bias")
    for given, meant in [
        ("a,b", {"a,b"}),
        ("b,a", {"a", "b"}),
        (["b,a"], set()),
        (Words(["c, d", "a,x4"]), {"c, d", "a", "x4"}),
    ]:
        assert items(recsql.recommend(con, "nobody", allow=given)) == meant
    assert set(recsql.recommend(con, "1,2")["user_id"]) == {"1,2"}
    with pytest.raises(recsql.RecsqlError, match="'reviews' is none"):
        recsql.recommend(con, "1", deny="reviews")


@pytest.mark.parametrize(
    ("kind", "python_id"),
    [
        ("UUID", lambda k: uuid.UUID(int=2**127 + k)),
        ("UBIGINT", lambda k: 2**64 - 100 + k),
        ("HUGEINT", lambda k: 2**127 - 100 + k),
        ("DECIMAL(30, 2)", lambda k: 10**20 + k * Decimal("0.50")),
        ("BLOB", lambda k: bytes([255, 0, 30 + k])),
    ],
)
def test_ids_of_any_type_work_in_every_call(con, kind, python_id):
    typed = duckdb.connect()
    typed.execute(f"CREATE TABLE reviews (user_id {kind}, item_id {kind}, rating DOUBLE)")
    rows = [(python_id(user), python_id(item), rating) for user, item, rating in RATINGS.rows()]
    as_text = [[*read_ids(row[:2], "row", "user_id"), row[2]] for row in rows]
    typed.executemany("INSERT INTO reviews VALUES (?, ?, ?)", as_text)
    recsql.load(typed, ratings="reviews")
    recsql.fit(typed, predictor="bias")

    def texts(ids):
        return read_ids(ids, "ids", "user_id")

    user, item = python_id(3), python_id(5)
    expected = recsql.recommend(con, 3, deny=[5])["item_id"]
    for asked in (user, [user]):
        found = recsql.recommend(typed, asked, deny=[item])
        assert texts(found["item_id"]) == texts(map(python_id, expected))
    assert texts(recsql.recommend(typed)["user_id"].unique()).count(*texts([user])) == 1
    columns = {"user_id": [user], "item_id": [item]}
    frames = pd.DataFrame(columns, dtype=object), pl.DataFrame(columns)
    for pairs in ([(user, item)], columns, *frames):
        found = recsql.predict(typed, pairs)
        assert texts(found.row(0)[:2]) == texts([user, item])
        assert found[:, 2:].equals(recsql.predict(con, [(3, 5)])[:, 2:])
