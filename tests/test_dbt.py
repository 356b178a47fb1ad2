"""The dbt project in docs/dbt runs under real dbt-duckdb, which has an environment of its own."""

import os
import shutil
import subprocess

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from recsql.demo.shop import make_shop
from tests.stockcli import CHECKOUT


def test_dbt_loads_fits_and_selects_lists(tmp_path):
    if not (dbt := os.environ.get("RECSQL_DBT")):
        stop = pytest.fail if os.environ.get("RECSQL_REQUIRE_ALL") else pytest.skip
        stop("needs dbt: set RECSQL_DBT to its path; .ci/run shows how to install it")
    project = shutil.copytree(CHECKOUT / "docs" / "dbt", tmp_path / "dbt")
    shop = make_shop()
    with duckdb.connect(project / "demo.duckdb") as con:
        con.from_arrow(shop.orders.filter(pl.col("customer_id") <= 300).to_arrow()).create("orders")
        con.from_arrow(shop.products.to_arrow()).create("products")
    environment = os.environ | {"DO_NOT_TRACK": "1", "PYTHONPATH": str(CHECKOUT)}
    done = subprocess.run(
        [dbt, "run"], cwd=project, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    with duckdb.connect(project / "warehouse.duckdb", read_only=True) as con:
        lists = con.sql("FROM campaign ORDER BY user_id, rank").pl()
        assert_frame_equal(lists, recsql.recommend(con, n=5, groups="category", max_per_group=2))
    assert len(lists) == 5 * lists["user_id"].n_unique() > 1000
