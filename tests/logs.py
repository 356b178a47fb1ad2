"""Generated event logs, each with one thing planted that only a learned order can find."""

import numpy as np
import polars as pl

START = np.datetime64("2024-01-01T12:00", "us")


def on_days(days):
    return START + (np.asarray(days) * 86_400).astype("timedelta64[s]")


def walks(users=400, items=120, steps=8, seed=0):
    """Four times in five, item i is followed by item i + 7."""
    rng = np.random.default_rng(seed)
    jumps = np.where(rng.random((users, steps)) < 0.8, 7, rng.integers(items, size=(users, steps)))
    jumps[:, 0] = rng.integers(items, size=users)
    user, step = np.divmod(np.arange(users * steps), steps)
    item = jumps.cumsum(axis=1).ravel() % items
    return pl.DataFrame({"user_id": user, "item_id": item, "sequence": step})


def funnel(users=500, items=100, seed=0):
    """Users buy half of what they put in the cart, and nothing that they dislike."""
    rng = np.random.default_rng(seed)
    rows = []
    for user in range(users):
        chosen = rng.choice(items, 10, replace=False).tolist()
        rows += [(user, item, "cart") for item in chosen[:6]]
        rows += [(user, item, "buy") for item in chosen[3:8]]
        rows += [(user, item, "dislike") for item in chosen[8:]]
    return pl.DataFrame(rows, schema=["user_id", "item_id", "event"], orient="row")


def everything(seed, clock, rated, users=40, items=200, events=1500):
    """A log with all that one may hold: repeats, ties, views, dislikes, returns, guests, gaps."""
    rng = np.random.default_rng(seed)
    user, day = rng.integers(users, size=events), rng.integers(30, size=events)
    item = (rng.zipf(1.3, events) + user % 3 * 40) % items
    event = rng.choice(["purchase", "view", "dislike"], events, p=[0.7, 0.25, 0.05])
    log = pl.DataFrame({"user_id": user, "item_id": item, "order_id": user * 100 + day})
    log = log.with_columns(
        event=event, quantity=rng.choice([1, 2, 6, -1], events, p=[0.5, 0.3, 0.15, 0.05])
    )
    log = log.with_columns(pl.when(pl.col("user_id") >= 3).then("user_id"))
    if clock is not None:
        steps = pl.Series(on_days(day) if clock == "rated_at" else day)
        log = log.with_columns(pl.when(pl.row_index() % 50 > 0).then(steps).alias(clock))
    if rated:
        is_rated = (
            (pl.col("event") == "purchase") & (pl.col("quantity") > 0) & (pl.row_index() % 4 > 0)
        )
        log = log.with_columns(rating=pl.when(is_rated).then(pl.Series(rng.integers(1, 6, events))))
    return log


def described(items=210):
    """A catalogue whose last ten items have no events, and whose first is withdrawn."""
    item = np.arange(1, items)
    titles = [f"{['red', 'blue', 'green'][i % 3]} thing{i % 17} model{i % 5}" for i in item]
    return pl.DataFrame({"item_id": item, "title": titles})
