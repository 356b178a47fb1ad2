"""A generated shop of any size: dated orders with repeats, made a slice of the users at a time."""

from pathlib import Path

import numpy as np
import polars as pl

EVENTS_PER_USER, EVENTS_PER_ITEM = 156, 417
EVENTS_PER_FILE = 2_500_000
DAYS, BASKET, STAPLES, GENRES, FACTORS = 730, 4, 12, 20, 8


def write_shop(folder, n_events, stars=False):
    """Parquet files of about that many events under `folder`/events, and `folder`/items.parquet.

    Popularity follows a power law, and drifts. A line of an order is one of the user's staples, a
    neighbour of the order's first item, or a new pick, often from the user's genre. User 0 has a
    five-hundredth of the events. With `stars`, each event has a rating, from eight factors.
    """
    n_users, n_items = max(n_events // EVENTS_PER_USER, 300), max(n_events // EVENTS_PER_ITEM, 200)
    rng = np.random.default_rng(0)
    activity = rng.lognormal(0, 1, n_users)
    activity[0] = max(activity[0], activity.sum() / 500)
    orders = np.maximum(rng.poisson(activity / activity.sum() * n_events / BASKET), 1)
    item_factors = rng.normal(0, 0.42, (FACTORS + 1, n_items))
    Path(folder, "events").mkdir(parents=True)
    for users in np.array_split(np.arange(n_users), n_events // EVENTS_PER_FILE + 1):
        events = _events(rng, users, orders[users], n_items)
        events = events.with_columns(pl.col("order_id") + int(orders[: users[0]].sum()))
        if stars:
            events = events.with_columns(rating=_ratings(rng, events, item_factors))
        events.write_parquet(Path(folder, "events", f"{users[0]}.parquet"))
    item = pl.col("item_id")
    items = pl.DataFrame({"item_id": range(n_items + n_items // 50)})  # some have not sold yet
    items.with_columns(
        title=pl.format("product {}", item),
        genre=pl.format("genre {}", item % GENRES),
        family=pl.format("family {}", item // 8),
    ).write_parquet(Path(folder, "items.parquet"))
    return {
        "ratings": str(Path(folder, "events", "*.parquet")),
        "items": str(Path(folder, "items.parquet")),
    }


def _events(rng, users, orders, n_items):
    def popular(*shape):
        return (30 * (1 + n_items / 30) ** rng.random(shape) - 30).astype(np.int64)

    sizes = 1 + rng.poisson(BASKET - 1, orders.sum())
    order = np.repeat(np.arange(len(sizes)), sizes)
    user, day = np.repeat(users, orders)[order], rng.uniform(0, DAYS, len(sizes))[order]
    way = rng.random(len(order))
    item = popular(len(order)) + np.where(way > 0.85, day / DAYS * n_items, 0).astype(np.int64)
    item = np.where(way < 0.7, item // GENRES * GENRES + user % GENRES, item)
    staples = popular(len(users), STAPLES)[user - users[0], rng.integers(STAPLES, size=len(order))]
    item = np.where(way < 0.25, staples, item)
    first = (np.cumsum(sizes) - sizes)[order]
    neighbour = item[first] // 8 * 8 + rng.integers(8, size=len(order))
    item = np.where((way >= 0.25) & (way < 0.45), neighbour, item) % n_items
    rated_at = np.datetime64("2023-01-01", "us") + (day * 86400).astype("timedelta64[s]")
    return pl.DataFrame({"user_id": user, "item_id": item, "rated_at": rated_at, "order_id": order})


def _ratings(rng, events, item_factors):
    user, item = events["user_id"].to_numpy(), events["item_id"].to_numpy()
    user = user - user.min()
    user_factors = rng.normal(0, 0.42, (FACTORS + 1, user.max() + 1))
    rating = 3.5 + user_factors[0, user] + item_factors[0, item] + rng.normal(0, 0.7, len(user))
    for users, items in zip(user_factors[1:], item_factors[1:], strict=True):
        rating += users[user] * items[item]
    return pl.Series(rating.round().clip(1, 5).astype(np.int8))
