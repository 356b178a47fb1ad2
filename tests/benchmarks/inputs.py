"""The real and generated ratings that the benchmarks run on, and their fixed splits."""

from typing import NamedTuple

import duckdb
import numpy as np
import polars as pl

import recsql
from recsql.fitting.reading import default_liked_from
from tests.generated import taste_groups
from tests.realdata import dataset

TESTED = {
    "every fifth row": (pl.row_index() + 1) % 5 == 0,
    "u1": pl.row_index() < 20_000,
    "new users": pl.col("user_id") % 5 == 0,
    "new items": pl.col("item_id") % 5 == 0,
}


class Split(NamedTuple):
    train: pl.DataFrame
    test: pl.DataFrame
    users: pl.DataFrame | None = None
    items: pl.DataFrame | None = None

    @property
    def liked_from(self):
        return default_liked_from(self.train["rating"].min(), self.train["rating"].max())

    def load(self, db):
        recsql.load(db, self.train, self.users, self.items, replace=True, zero="rating")
        return db


def real(name, tested="every fifth row", zero="unrated"):
    """A public data set with its attributes. `zero` matters to Book-Crossing alone."""
    source = dataset(name) / "ratings.txt" if name == "filmtrust" else dataset(name)
    with duckdb.connect() as con:
        recsql.load(con, ratings=source, zero=zero if name == "book-crossing" else None)
        ratings = con.sql("SELECT user_id, item_id, rating FROM recsql.rating_log").pl()  # as filed
        users, items = (con.sql(f"FROM recsql.{side}").pl() for side in ("users", "items"))
    return split(ratings, tested, *(table if len(table) else None for table in (users, items)))


def split(ratings, tested="every fifth row", users=None, items=None):
    return Split(ratings.filter(~TESTED[tested]), ratings.filter(TESTED[tested]), users, items)


def dense():
    return split(taste_groups(users=5000, items=100, groups=8, density=0.7, taste=0.5, noise=0.8))


def long_tailed(n_ratings, seed=0):
    """About that many ratings, by 160 users of 60 items for each 25,000, from eight factors.

    Popularity follows a power law, and half of a user's picks come from one of 20 genres. Item 0
    is rated by everyone, and user 0 rates five sixths of the items.
    """
    rng = np.random.default_rng(seed)
    n_users, n_items = n_ratings * 160 // 25_000, n_ratings * 60 // 25_000
    activity, popularity = rng.lognormal(0, 1, n_users), (np.arange(n_items) + 30.0) ** -1.0
    pairs = np.concatenate([np.arange(n_users) * n_items, np.arange(n_items * 5 // 6)])
    while (missing := n_ratings - len(pairs)) > n_ratings // 1000:
        user = rng.choice(n_users, missing, p=activity / activity.sum())
        item = rng.choice(n_items, missing, p=popularity / popularity.sum())
        item = np.where(rng.random(missing) < 0.5, item, item // 20 * 20 + user % 20) % n_items
        pairs = pl.Series(np.concatenate([pairs, user * n_items + item])).unique().sort().to_numpy()
    user, item = np.divmod(rng.permutation(pairs), n_items)
    rating = 3.5 + rng.normal(0, 0.4, n_users)[user] + rng.normal(0, 0.4, n_items)[item]
    for _ in range(8):
        rating += rng.normal(0, 0.42, n_users)[user] * rng.normal(0, 0.42, n_items)[item]
    rating = (rating + rng.normal(0, 0.7, len(user))).round().clip(1, 5)
    return pl.DataFrame({"user_id": user, "item_id": item, "rating": rating})
