"""Adding to a log that format 1 stored."""

import gzip
from pathlib import Path

import duckdb
import polars as pl

from recsql.loading import load

STORED = Path(__file__).parents[1] / "store" / "formats" / "v1.duckdb.gz"


def test_a_later_row_still_overrides_an_earlier_one(write):
    with duckdb.connect(write(gzip.decompress(STORED.read_bytes()), "v1.duckdb")) as con:
        rating = "SELECT rating FROM recsql.ratings WHERE user_id = 1 AND item_id = 'espresso'"
        assert con.sql(rating).fetchall() == [(5,)]
        report = load(con, pl.DataFrame({"user": [1], "item": "espresso", "stars": 2}), append=True)
        assert con.sql(rating).fetchall() == [(2,)]
    assert "the latest rating counts" in str(report)
