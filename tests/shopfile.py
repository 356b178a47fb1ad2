"""Fitted files of the demo shop, made once for a test run. Tests that write take a copy."""

import shutil
from functools import cache

import pytest

import recsql
from recsql.demo import load_shop


@cache
def _shop(folder):
    path = folder / "shop.duckdb"
    with recsql.connect(path) as con:
        load_shop(con)
        recsql.fit(con, predictor="cmf", factors=8, clusters=5)
        recsql.fit(con, "plain", predictor="bias", clusters=3)
    return path


@pytest.fixture(scope="module", name="shop")
def shop_fixture(tmp_path_factory):
    """The models `default` and `plain`, on the shop's own tables."""
    return _shop(tmp_path_factory.getbasetemp())


@pytest.fixture(name="own_shop")
def own_shop_fixture(shop, tmp_path):
    return shutil.copyfile(shop, tmp_path / "own.duckdb")
