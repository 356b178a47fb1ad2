"""A seeded, synthetic shop whose customers fall into taste groups."""

from typing import NamedTuple

import numpy as np
import polars as pl

GOODS = {
    "Outdoors": ["Tent", "Rucksack", "Camp Stove", "Head Torch", "Sleeping Bag", "Compass"],
    "Kitchen": ["Chef's Knife", "Skillet", "Coffee Grinder", "Teapot", "Stock Pot", "Whisk"],
    "Music": ["Turntable", "Headphones", "Ukulele", "Speaker", "Microphone", "Metronome"],
    "Garden": ["Trowel", "Seed Box", "Watering Can", "Bird Feeder", "Pruners", "Planter"],
    "Games": ["Chess Set", "Jigsaw", "Card Game", "Dice Tower", "Dartboard", "Dominoes"],
}
# Each brand's typical price, and how far above average it is rated.
BRANDS = {
    "Alder": (20, -0.3), "Birch": (25, 0.0), "Cedar": (60, 0.3), "Elm": (15, -0.4),
    "Hazel": (40, 0.1), "Juniper": (80, 0.4), "Larch": (30, 0.0), "Maple": (50, 0.2),
    "Rowan": (35, -0.1), "Willow": (22, -0.2),
}  # fmt: skip
REGIONS = ["North", "South", "East", "West"]


class Shop(NamedTuple):
    reviews: pl.DataFrame
    customers: pl.DataFrame
    products: pl.DataFrame


def make_shop(n_customers: int = 1000, seed: int = 0) -> Shop:
    """Each group loves one category, is fond of the next, and has its own view of each product."""
    rng = np.random.default_rng(seed)
    products = _products(rng)
    n_groups, n_products = len(GOODS), len(products)
    group = rng.integers(n_groups, size=n_customers)
    category = products["category"].replace_strict(list(GOODS), range(n_groups)).to_numpy()
    fondness = np.array([0.9, 0.3, -0.3, -0.7, -0.3])[(category - np.c_[:n_groups]) % n_groups]
    taste = (fondness + rng.normal(0, 0.45, fondness.shape))[group]
    taste += rng.normal(0, 0.4, (n_customers, 2)) @ rng.normal(0, 0.5, (2, n_products))
    quality = np.array([BRANDS[brand][1] for brand in products["brand"]])
    quality += rng.normal(0, 0.25, n_products)

    appeal = 1.2 * taste + quality + rng.normal(0, 0.8, n_products) + rng.gumbel(size=taste.shape)
    bought = np.clip(rng.lognormal(3.2, 0.6, n_customers), 3, n_products // 2)
    customer, product = np.nonzero((-appeal).argsort().argsort() < bought[:, None])
    opinion = 3.0 + rng.normal(0, 0.35, n_customers)[customer] + quality[product]
    opinion += taste[customer, product] + rng.normal(0, 0.6, len(customer))
    minutes = rng.integers(2 * 365 * 24 * 60, size=len(customer)).astype("timedelta64[m]")
    reviews = {
        "customer_id": customer + 1,
        "product_id": product + 1,
        "stars": np.clip(opinion.round(), 1, 5).astype(np.int32),
        "rated_at": np.datetime64("2024-01-01", "us") + minutes,
    }
    return Shop(pl.DataFrame(reviews).sort("rated_at"), _customers(rng, group), products)


def _products(rng: np.random.Generator) -> pl.DataFrame:
    rows = [
        {"title": f"{brand} {good}", "category": category, "brand": brand, "price": price}
        for category, goods in GOODS.items()
        for good in goods
        for brand, (price, _) in BRANDS.items()
    ]
    return pl.DataFrame(rows).select(
        pl.int_range(1, len(rows) + 1).alias("product_id"),
        pl.exclude("price"),
        (pl.col("price") * rng.lognormal(0, 0.3, len(rows))).round(2),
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
