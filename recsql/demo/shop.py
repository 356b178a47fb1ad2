"""A seeded, synthetic shop whose customers fall into taste groups."""

from typing import NamedTuple

import numpy as np
import polars as pl

from recsql.demo import orders
from recsql.demo.catalogue import BRANDS, GOODS, make_goods, with_supplies_and_novelties

REGIONS = ["North", "South", "East", "West"]


class Shop(NamedTuple):
    orders: pl.DataFrame
    reviews: pl.DataFrame
    customers: pl.DataFrame
    products: pl.DataFrame


def make_shop(n_customers: int = 1000, seed: int = 0) -> Shop:
    """Customers review the goods that they buy, but not supplies. A review has its order's date."""
    rng = np.random.default_rng(seed)
    goods = make_goods(rng)
    group = rng.integers(len(GOODS), size=n_customers)
    purchases = _purchases(rng, group, goods)
    customers = _customers(rng, group)
    products = with_supplies_and_novelties(goods)

    purchases = orders.dated(rng, purchases, goods)
    wanted = pl.concat([purchases, orders.reorders(rng, purchases, products)], how="diagonal")
    lines = orders.in_orders(rng, wanted)
    reviews = lines.select("customer_id", "product_id", "stars", rated_at="ordered_at")
    return Shop(lines.drop("stars"), reviews.drop_nulls(), customers, products.drop("refills"))


def _purchases(rng: np.random.Generator, group: np.ndarray, goods: pl.DataFrame) -> pl.DataFrame:
    """Each group loves one category, is fond of the next, and has its own view of each good."""
    n_customers, n_groups, n_goods = len(group), len(GOODS), len(goods)
    category = goods["category"].replace_strict(list(GOODS), range(n_groups)).to_numpy()
    fondness = np.array([0.9, 0.3, -0.3, -0.7, -0.3])[(category - np.c_[:n_groups]) % n_groups]
    taste = (fondness + rng.normal(0, 0.45, fondness.shape))[group]
    taste += rng.normal(0, 0.4, (n_customers, 2)) @ rng.normal(0, 0.5, (2, n_goods))
    quality = np.array([BRANDS[brand][1] for brand in goods["brand"]])
    quality += rng.normal(0, 0.25, n_goods)

    appeal = 1.2 * taste + quality + rng.normal(0, 0.8, n_goods) + rng.gumbel(size=taste.shape)
    bought = np.clip(rng.lognormal(3.2, 0.6, n_customers), 3, n_goods // 2)
    customer, product = np.nonzero((-appeal).argsort().argsort() < bought[:, None])
    opinion = 3.0 + rng.normal(0, 0.35, n_customers)[customer] + quality[product]
    opinion += taste[customer, product] + rng.normal(0, 0.6, len(customer))
    minutes = 2 * 365 * 24 * 60
    return pl.DataFrame(
        {
            "customer_id": customer + 1,
            "product_id": product + 1,
            "stars": np.clip(opinion.round(), 1, 5).astype(np.int32),
            "moment": rng.integers(minutes, size=len(customer)) / minutes,
        }
    )


def _customers(rng: np.random.Generator, group: np.ndarray) -> pl.DataFrame:
    n = len(group)
    usual_region = rng.random(n) < 0.5
    region = np.where(usual_region, group, rng.integers(len(REGIONS), size=n)) % len(REGIONS)
    age = np.array([32, 45, 26, 60, 36])[group] + rng.normal(0, 9, n)
    return pl.DataFrame(
        {
            "customer_id": np.arange(1, n + 1),
            "age": np.clip(age, 18, 85).astype(np.int32),
            "region": np.array(REGIONS)[region],
        }
    )
