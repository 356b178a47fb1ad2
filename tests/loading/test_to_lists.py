"""From a real order export to lists, with no option."""

import gzip
from itertools import islice

import polars as pl
import pytest

import recsql
from recsql.errors import InputError
from tests.realdata import dataset


@pytest.fixture(scope="module")
def con(tmp_path_factory):
    path = tmp_path_factory.mktemp("retail") / "first-week.csv"
    with gzip.open(dataset("online-retail") / "online-retail.csv.gz") as lines:
        path.write_bytes(b"".join(islice(lines, 15_000)))
    with recsql.connect() as connection:
        recsql.load(connection, path)
        recsql.fit(connection)
        yield connection


def test_online_retail_gives_lists_with_titles(con):
    listed = recsql.recommend(con, 17850)
    bought = con.sql("SELECT item_id FROM recsql.events WHERE user_id = 17850").pl()["item_id"]
    assert len(listed) == listed["title"].count() == 10
    assert len(bought) and set(bought).isdisjoint(listed["item_id"])


def test_a_snapshot_takes_no_load(con, tmp_path):
    snapshot = recsql.publish(con, tmp_path / "board.duckdb")
    with pytest.raises(InputError, match="this is a snapshot"):
        recsql.load(snapshot, pl.DataFrame({"user": [1], "item": ["a"]}), append=True)
