"""The synthetic shop's products: lasting goods, the supplies that they use up, and novelties."""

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
# For each category: a supply, and the good that uses it up.
SUPPLIES = {
    "Outdoors": ("Gas Canister", "Camp Stove"),
    "Kitchen": ("Coffee Beans", "Coffee Grinder"),
    "Music": ("Strings", "Ukulele"),
    "Garden": ("Bird Seed", "Bird Feeder"),
    "Games": ("Dart Flights", "Dartboard"),
}
# These are in the catalogue, but nobody has bought them yet.
NOVELTIES = {
    "Outdoors": "Ultralight Tent",
    "Kitchen": "Glass Teapot",
    "Music": "Wireless Headphones",
    "Garden": "Copper Watering Can",
    "Games": "Travel Chess Set",
}
_NOVELTY_BRANDS = ["Cedar", "Maple"]
_USES = {
    "Outdoors": "camping and hiking trips",
    "Kitchen": "cooking and breakfast at home",
    "Music": "playing and listening",
    "Garden": "beds, pots and balconies",
    "Games": "evenings with family and friends",
}
_SUPPLY_PRICE_SHARE = 0.2


def make_goods(rng: np.random.Generator) -> pl.DataFrame:
    rows = [(c, good, brand) for c, goods in GOODS.items() for good in goods for brand in BRANDS]
    return _products(rows, 1, rng.lognormal(0, 0.3, len(rows)))


def with_supplies_and_novelties(goods: pl.DataFrame) -> pl.DataFrame:
    """`refills` is the id of the good that a supply is for."""
    rows = [(c, supply, brand) for c, (supply, _) in SUPPLIES.items() for brand in BRANDS]
    ids = dict(goods.select("title", "product_id").rows())
    supplies = _products(rows, len(goods) + 1, _SUPPLY_PRICE_SHARE).with_columns(
        refills=pl.Series(ids[f"{brand} {SUPPLIES[c][1]}"] for c, _, brand in rows)
    )
    rows = [(c, novelty, brand) for c, novelty in NOVELTIES.items() for brand in _NOVELTY_BRANDS]
    novelties = _products(rows, len(goods) + len(supplies) + 1, 1.0)
    return pl.concat([goods, supplies, novelties], how="diagonal")


def _products(
    rows: list[tuple[str, str, str]], first_id: int, price_factor: float | np.ndarray
) -> pl.DataFrame:
    prices = np.array([BRANDS[brand][0] for _, _, brand in rows]) * price_factor
    return pl.DataFrame(rows, ["category", "kind", "brand"], orient="row").select(
        product_id=pl.int_range(first_id, first_id + len(rows)),
        title=pl.format("{} {}", "brand", "kind"),
        category="category",
        brand="brand",
        price=pl.Series(prices).round(2),
        description=pl.format(
            "{} from {}, for {}.", "kind", "brand", pl.col("category").replace_strict(_USES)
        ),
    )
