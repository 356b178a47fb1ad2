"""Fitted files of the demo shop, made once for a test run. Tests that write take a copy."""

import shutil
from functools import cache

import pytest

import recsql
from recsql.demo import load_shop
from recsql.demo.shop import make_shop


def load_reviews(con):
    """The shop's star ratings alone, with the products that have some."""
    shop = make_shop()
    products = shop.products.join(shop.reviews, on="product_id", how="semi").drop("description")
    tables = {"reviews": shop.reviews, "customers": shop.customers, "products": products}
    for name, frame in tables.items():
        con.from_arrow(frame.to_arrow()).create(name)
    recsql.load(con, ratings="reviews", users="customers", items="products")


@cache
def _shop(folder):
    path = folder / "shop.duckdb"
    with recsql.connect(path) as con:
        load_reviews(con)
        recsql.fit(con, predictor="cmf", factors=8, clusters=5)
        recsql.fit(con, "plain", predictor="bias", clusters=3)
    return path


@cache
def _demo(folder):
    path = folder / "demo.duckdb"
    with recsql.connect(path) as con:
        load_shop(con)
        recsql.fit(con, predictor="cmf", factors=8, clusters=5)
    return path


@pytest.fixture(scope="module", name="demo")
def demo_fixture(tmp_path_factory):
    """The whole shop, as `recsql demo` loads it, with one model."""
    return _demo(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module", name="shop")
def shop_fixture(tmp_path_factory):
    """The models `default` and `plain`, on the tables reviews, customers and products."""
    return _shop(tmp_path_factory.getbasetemp())


@pytest.fixture(name="own_shop")
def own_shop_fixture(shop, tmp_path):
    return shutil.copyfile(shop, tmp_path / "own.duckdb")
