"""What every stage of a fit learns from. Users and items are numbered from 0, in id order."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from recsql.attributes import Attributes
from recsql.kernels.arrays import Shard, Side, Triples, joined
from recsql.kernels.sparse import drawn, group_rows
from recsql.sparse.matrix import LocalMatrix, Matrix, transpose


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    liked_from: float


@dataclass(frozen=True)
class Training:
    """Ratings by user and by item. A user or item known only by its attributes has an empty row.

    `scale` is None for purchases or clicks, whose values are all 1. `held_out` holds ratings that
    are in neither matrix, in a fit's first round; it is None in the last round.
    """

    by_user: Matrix
    by_item: Matrix
    scale: Scale | None
    seed: int = 0
    held_out: Triples | None = None
    attributes: Callable[[Side], Attributes | None] = lambda side: None

    @property
    def n_users(self) -> int:
        return self.by_user.n_rows

    @property
    def n_items(self) -> int:
        return self.by_item.n_rows

    @property
    def n_ratings(self) -> int:
        return int(self.by_user.counts.sum())

    def matrix(self, side: Side) -> Matrix:
        return self.by_user if side == "user" else self.by_item

    def hold_out(self, share: float) -> Training:
        """The same data with a random share of the ratings moved to `held_out`."""
        parts = self.by_user.map(_drawn_entries, share, self.seed)
        return replace(
            self,
            by_user=self.by_user.transform(_without_drawn, "user", share, self.seed),
            by_item=self.by_item.transform(_without_drawn, "item", share, self.seed),
            held_out=Triples(*joined(parts)),
        )


def local_matrices(ratings: Triples, n_users: int, n_items: int) -> tuple[Matrix, Matrix]:
    """The ratings by user and by item, whatever order they came in."""
    unsorted = Shard(0, *group_rows(ratings.users, ratings.items, ratings.values, n_users))
    by_item = transpose([unsorted], n_items)
    by_user = transpose([by_item], n_users)
    return LocalMatrix.split(by_user, n_items), LocalMatrix.split(by_item, n_users)


def _drawn_entries(shard: Shard, share: float, seed: int) -> Triples:
    users = shard.rows()
    chosen = np.flatnonzero(drawn(users, shard.columns, share, seed))
    return Triples(users[chosen], shard.columns[chosen], shard.values[chosen])


def _without_drawn(shard: Shard, side: Side, share: float, seed: int) -> Shard:
    pair = (shard.rows(), shard.columns) if side == "user" else (shard.columns, shard.rows())
    return shard.keep(~drawn(*pair, share, seed))
