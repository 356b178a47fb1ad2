"""Spreading purchases over two years of orders, with seasons, reorders, guests and returns."""

import numpy as np
import polars as pl

FIRST_DAY = np.datetime64("2024-01-01", "us")
DAYS = 731
# The day of the year on which each category sells best.
PEAKS = {"Outdoors": 190, "Kitchen": 320, "Music": 20, "Garden": 110, "Games": 345}

_LAUNCHED_LATER = 0.15
_PERIODS = 16
_DAYS_BETWEEN_ORDERS = DAYS // _PERIODS
_BUYS_SUPPLIES, _STOPS_REORDERING = 0.5, 0.25
_GUEST_ORDERS, _RETURNED = 0.04, 0.02
_MINUTES_A_DAY = 24 * 60


def dated(
    rng: np.random.Generator, purchases: pl.DataFrame, products: pl.DataFrame
) -> pl.DataFrame:
    """Turn each purchase's `moment`, from 0 to 1, into a `day` on which its product sells."""
    days = np.arange(DAYS)
    peak = products["category"].replace_strict(PEAKS).to_numpy()
    is_late = rng.random(len(products)) < _LAUNCHED_LATER
    launch = np.where(is_late, rng.integers(DAYS // 2, DAYS - 30, len(products)), 0)
    demand = np.exp(0.9 * np.cos(2 * np.pi * (days - peak[:, None]) / 365.25))
    sold = np.cumsum(demand * (days >= launch[:, None]), axis=1)
    # One sorted array holds every product's shares, each offset by its row.
    shares = (sold / sold[:, -1:] + np.arange(len(products))[:, None]).ravel()
    place = (purchases["product_id"] - 1 + purchases["moment"]).to_numpy()
    day = np.searchsorted(shares, place, side="right") % DAYS
    return purchases.drop("moment").with_columns(day=day, quantity=pl.lit(1, pl.Int64))


def reorders(
    rng: np.random.Generator, purchases: pl.DataFrame, products: pl.DataFrame
) -> pl.DataFrame:
    """Some buy a supply with the good that uses it, and then again at a pace of their own."""
    supplies = products.select(supply_id="product_id", product_id="refills")
    owners = purchases.join(supplies, on="product_id", maintain_order="left")
    owners = owners.filter(rng.random(len(owners)) < _BUYS_SUPPLIES)
    times = rng.geometric(_STOPS_REORDERING, len(owners))
    pace = np.repeat(rng.integers(_DAYS_BETWEEN_ORDERS, 120, len(owners)), times)
    lines = owners[np.repeat(np.arange(len(owners)), times)]
    turn = pl.int_range(pl.len()).over("customer_id", "supply_id")
    return lines.select(
        "customer_id",
        product_id="supply_id",
        day=pl.col("day") + turn * pl.Series(pace),
        quantity=pl.Series(rng.integers(1, 4, len(lines))),
    ).filter(pl.col("day") < DAYS)


def in_orders(rng: np.random.Generator, lines: pl.DataFrame) -> pl.DataFrame:
    """What a customer wants within some weeks is one order, placed early in those weeks.

    The calendar is taken as a circle, so that its first and last weeks are as busy as others.
    """
    phase = pl.Series(rng.integers(_DAYS_BETWEEN_ORDERS, size=len(lines))[lines["customer_id"]])
    lines = lines.with_columns(period=(pl.col("day") + phase) % DAYS * _PERIODS // DAYS)
    lines = lines.with_columns(basket=pl.struct("customer_id", "period").rank("dense").cast(int))
    delay = pl.Series(rng.integers(_DAYS_BETWEEN_ORDERS // 2, size=len(lines))[lines["basket"]])
    time = pl.Series(rng.integers(8 * 60, 23 * 60, len(lines))[lines["basket"]])
    day = (pl.col("period") * DAYS // _PERIODS - phase + delay) % DAYS
    lines = lines.with_columns(minute=day * _MINUTES_A_DAY + time)
    lines = lines.unique(["basket", "product_id"], keep="first", maintain_order=True)
    lines = pl.concat([lines, _guests(rng, lines), _returns(rng, lines)], how="diagonal")
    lines = lines.filter(pl.col("minute") < DAYS * _MINUTES_A_DAY)
    return lines.sort("minute", "basket", "product_id").select(
        pl.struct("minute", "basket").rank("dense").cast(int).alias("order_id"),
        "customer_id",
        "product_id",
        "quantity",
        "stars",
        ordered_at=pl.lit(FIRST_DAY) + pl.duration(minutes="minute"),
    )


def _guests(rng: np.random.Generator, lines: pl.DataFrame) -> pl.DataFrame:
    """A guest's order is like a customer's of the day before."""
    copied = lines.filter(rng.random(len(lines))[lines["basket"]] < _GUEST_ORDERS)
    return copied.select("product_id", "quantity", -pl.col("basket"), _days_later(1))


def _returns(rng: np.random.Generator, lines: pl.DataFrame) -> pl.DataFrame:
    returned = lines.filter(pl.col("stars").is_null(), rng.random(len(lines)) < _RETURNED)
    return returned.select(
        "customer_id", "product_id", -pl.col("quantity"), "basket", _days_later(7)
    )


def _days_later(days: int) -> pl.Expr:
    return pl.col("minute") + days * _MINUTES_A_DAY
