"""Generated ratings with a known structure, and a quick way to a fitted database."""

import duckdb
import numpy as np
import polars as pl

import recsql
from recsql.serving.calls import to_frame
from recsql.store.database import reading

BASE = [
    ("a", "x", 5), ("a", "y", 3),
    ("b", "x", 4), ("b", "y", 2), ("b", "z", 5),
    ("c", "y", 1), ("c", "z", 4), ("c", "w", 2),
]  # fmt: skip


def frame(rows):
    return pl.DataFrame(rows, schema=["user_id", "item_id", "rating"][: len(rows[0])], orient="row")


def taste_groups(users=300, items=80, groups=4, density=0.25, taste=0.9, noise=0.6, seed=0):
    """Whole ratings from 1 to 5. User u is in group u % groups, with its own view of each item."""
    rng = np.random.default_rng(seed)
    opinions = 3.3 + rng.normal(0, 0.3, items) + rng.normal(0, taste, (groups, items))
    user, item = np.nonzero(rng.random((users, items)) < density)
    rating = opinions[user % groups, item] + rng.normal(0, noise, len(user))
    return pl.DataFrame({"user_id": user, "item_id": item, "rating": rating.round().clip(1, 5)})


def live(db, user, model="default"):
    """One user's list through SQL, which never answers from the stored lists."""
    with reading(db) as con:
        return to_frame(con.sql("FROM recsql.recommend(?, model := ?)", params=[user, model]))


def fitted(ratings, users=None, items=None, **options):
    """A database in memory whose own table `reviews` is read in place, with a default model."""
    con = duckdb.connect()
    con.from_arrow(ratings.to_arrow()).create("reviews")
    recsql.load(con, ratings="reviews", users=users, items=items)
    recsql.fit(con, **options)
    return con


def dated_orders(users=200, items=60, days=120, seed=0):
    """Baskets of three at noon. Half of a basket is repeats, and the rest follows the season."""
    rng = np.random.default_rng(seed)
    staples = rng.integers(items, size=(users, 3))
    user, day = (np.repeat(column, 3) for column in np.nonzero(rng.random((users, days)) < 0.06))
    seasonal = (day * items // days + rng.integers(8, size=len(day))) % items
    item = np.where(rng.random(len(day)) < 0.5, staples[user, np.arange(len(day)) % 3], seasonal)
    noon = np.datetime64("2024-01-01T12:00", "us") + day.astype("timedelta64[D]")
    return pl.DataFrame({"user_id": user, "item_id": item, "rated_at": noon}).unique().sort("*")
