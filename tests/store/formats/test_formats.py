"""A file that a release stored must open whole in every later one.

v1.duckdb.gz holds data/cafe_ratings.csv and two models, with their grids thinned to save space.
v1.json holds what it answered. Neither is ever made again.
"""

import gzip
import json
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from tests.generated import live
from tests.stockcli import VERSIONS, run_sql

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "v1.json").read_text())


@pytest.fixture
def db(tmp_path):
    path = tmp_path / "v1.duckdb"
    path.write_bytes(gzip.decompress((HERE / "v1.duckdb.gz").read_bytes()))
    return path


def assert_answers_as_stored(db):
    for model, rows in EXPECTED.items():
        found = live(db, 7, model)
        assert_frame_equal(found, pl.DataFrame(rows, schema=found.schema))
        assert_frame_equal(recsql.recommend(db, 7, model=model), found)
        assert_frame_equal(recsql.recommend(db, model=model).filter(user_id=7), found)


def test_it_gives_its_lists(db):
    assert_answers_as_stored(db)


def test_its_models_outlast_a_load_and_another_fit(db):
    recsql.load(db, pl.DataFrame({"user_id": [999], "item_id": "chai", "rating": 5}), append=True)
    recsql.fit(db, "newer", "bias")
    assert_answers_as_stored(db)
    assert sorted(recsql.models(db)["model"]) == sorted([*EXPECTED, "newer"])


@pytest.mark.parametrize("version", VERSIONS)
def test_the_stock_cli_reads_it(db, version):
    found = run_sql(version, db, "SELECT item_id FROM recsql.recommend(7)")
    assert found == [(row["item_id"],) for row in EXPECTED["default"]]
