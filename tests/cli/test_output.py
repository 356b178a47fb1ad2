"""Results go to a file a batch at a time, whole or not at all."""

import csv
import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from recsql.cli.output import save
from recsql.serving import batches
from tests.generated import fitted, taste_groups

FRAME = pl.DataFrame({"item_id": [1, 2, 3], "title": ["=1+1", "plain", None]})
READERS = {"parquet": pl.read_parquet, "json": pl.read_json, "csv": pl.read_csv}


@pytest.mark.parametrize("form", READERS)
def test_batches_make_one_file(tmp_path, form):
    save([FRAME[:0], FRAME[:2], FRAME[:0], FRAME[2:]], str(tmp_path / f"out.{form}"))
    found = READERS[form](tmp_path / f"out.{form}")
    first = "'=1+1" if form == "csv" else "=1+1"
    assert found.rows() == [(1, first), (2, "plain"), (3, None)]


def test_odd_columns_stay_exact_and_stay_text(tmp_path):
    odd = pl.DataFrame(
        {
            "blob": [b"a\xff"],
            "huge": pl.Series([2**127 - 1], dtype=pl.Int128),
            "=kind": pl.Series(["@x"], dtype=pl.Categorical),
            "tags": [["a", "b"]],
        }
    )
    for form in READERS:
        save([odd], str(tmp_path / f"out.{form}"))
    with (tmp_path / "out.csv").open(encoding="utf-8") as file:
        assert list(csv.reader(file)) == [
            ["blob", "huge", "'=kind", "tags"],
            ["a\\xFF", str(2**127 - 1), "'@x", '["a","b"]'],
        ]
    assert json.loads((tmp_path / "out.json").read_text())[0]["huge"] == 2**127 - 1
    assert pl.read_parquet(tmp_path / "out.parquet").row(0)[:2] == (b"a\xff", str(2**127 - 1))


@pytest.mark.parametrize("form", READERS)
def test_a_failure_half_way_leaves_the_earlier_file(tmp_path, form):
    def failing():
        yield FRAME
        raise KeyboardInterrupt

    target = tmp_path / f"out.{form}"
    target.write_text("last week")
    with pytest.raises(KeyboardInterrupt):
        save(failing(), str(target))
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "last week"


@pytest.mark.parametrize("name", ["shop.duckdb", "lists", "missing/lists.csv"])
def test_a_path_that_is_no_list_file_is_refused(tmp_path, name):
    with pytest.raises(recsql.RecsqlError, match=r"ending in \.parquet|does not exist"):
        save([FRAME], str(tmp_path / name))


def test_lists_come_in_bounded_batches(monkeypatch):
    con = fitted(taste_groups(users=50, items=40), predictor="bias")
    con.execute("DELETE FROM reviews WHERE user_id % 20 = 3 AND item_id < 20")
    monkeypatch.setattr(batches, "USERS_PER_QUERY", 20)
    monkeypatch.setattr(batches, "STORED_ROWS_PER_QUERY", 100)
    for python, sql in (({}, ""), ({"deny": [1]}, ", deny := [1]")):
        parts = list(recsql.recommend_batches(con, n=5, **python))
        assert [len(part) for part in parts] == [100, 100, 50]
        whole = con.sql(f"FROM recsql.recommend_many('reviews', n := 5{sql})").pl()
        assert_frame_equal(pl.concat(parts), whole)
