"""The ratings that the benchmarks shuffle, and the form of every split."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

import duckdb
import polars as pl

import recsql
from tests.generated import taste_groups
from tests.realdata import dataset

PAIR = ["user_id", "item_id"]
TESTED = {
    "every fifth row": (pl.row_index() + 1) % 5 == 0,
    "u1": pl.row_index() < 20_000,
    "new users": pl.col("user_id") % 5 == 0,
    "new items": pl.col("item_id") % 5 == 0,
}


@dataclass(frozen=True)
class Split:
    """`recut` splits the training rows again, for the peers to tune on."""

    train: pl.DataFrame
    test: pl.DataFrame
    recut: Callable[[pl.DataFrame], Split] | None = None
    users: pl.DataFrame | None = None
    items: pl.DataFrame | None = None
    visits: pl.DataFrame | None = None  # the test users' events, if they come after the fit
    among: pl.DataFrame | None = None
    include_rated: bool = False
    n: int = 10
    load_options: dict = field(default_factory=dict)

    @property
    def liked(self):
        """Whether a row is liked: from three quarters up the scale, or any without a rating."""
        if "rating" not in self.train.columns:
            return pl.lit(True)
        low, high = self.train["rating"].min(), self.train["rating"].max()
        return pl.col("rating") >= low + 0.75 * (high - low)

    @property
    def history(self):
        return self.train if self.visits is None else self.visits

    @property
    def hits(self):
        """The liked test pairs of users with a history, less their own items unless those count."""
        pairs = self.test.filter(self.liked).select(PAIR).unique()
        pairs = pairs.join(self.history, on="user_id", how="semi")
        if self.include_rated:
            return pairs
        return pairs.join(self.history.filter(is_goal(self.history)), on=PAIR, how="anti")

    def load(self, db):
        options = {"zero": "rating"} if "rating" in self.train.columns else {}
        options |= self.load_options
        recsql.load(db, self.train, self.users, self.items, replace=True, **options)
        return db


def is_goal(events):
    return pl.col("event") == "buy" if "event" in events.columns else pl.lit(True)


def sample_share():
    return float(os.environ.get("RECSQL_SAMPLE", 1))


def sampled(events):
    """The events of every user, or of the share that `--sample` asks for."""
    return events.filter(pl.col("user_id").hash() % 10_000 < 10_000 * sample_share())


def published(name, columns="user_id, item_id, rating"):
    """A public set's ratings in the file's order, and its attributes."""
    source = dataset(name) / "ratings.txt" if name == "filmtrust" else dataset(name)
    with duckdb.connect() as con:
        con.execute("SET TimeZone = 'UTC'")
        recsql.load(con, ratings=source, zero="unrated" if name == "book-crossing" else None)
        ratings = sampled(con.sql(f"SELECT {columns} FROM recsql.rating_log").pl())
        sides = {side: con.sql(f"FROM recsql.{side}").pl() for side in ("users", "items")}
    if sample_share() < 1:
        sides = {
            side: rows.filter(rows[:, 0].is_in(ratings[rows.columns[0]].implode()))
            for side, rows in sides.items()
        }
    return ratings, {side: rows for side, rows in sides.items() if len(rows)}


def real(name, tested="every fifth row"):
    ratings, attributes = published(name)
    return split(ratings, tested, **attributes)


def split(ratings, tested="every fifth row", **attributes):
    is_tested = TESTED[tested]
    return Split(ratings.filter(~is_tested), ratings.filter(is_tested), _random_tenth, **attributes)


def _random_tenth(ratings):
    shuffled = ratings.sample(fraction=1, shuffle=True, seed=0)
    return Split(shuffled[len(ratings) // 10 :], shuffled[: len(ratings) // 10])


def dense():
    ratings = taste_groups(users=5000, items=100, groups=8, density=0.7, taste=0.5, noise=0.8)
    return split(sampled(ratings))
