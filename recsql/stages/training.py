"""What every stage of a fit learns from. Users and items are numbered from 0, in id order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from recsql.attributes import Attributes
from recsql.kernels.arrays import Flags, Ints, Longs, Shard, Side, Triples, joined
from recsql.kernels.sparse import drawn, group_rows
from recsql.sparse.matrix import LocalMatrix, Matrix, transpose
from recsql.stages.holding_out import among
from recsql.stages.log import Log

type Chooser = Callable[[Ints, Ints], Flags]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    liked_from: float


@dataclass(frozen=True)
class Training:
    """Ratings by user and by item. A user or item known only by its attributes has an empty row.

    `scale` is None for purchases or clicks, whose values are all 1. `held_out` holds ratings that
    are in neither matrix, in a fit's first round; it is None in the last round. `log` has every
    event that the round may see, if it was read.
    """

    by_user: Matrix
    by_item: Matrix
    scale: Scale | None
    seed: int = 0
    held_out: Triples | None = None
    held_out_later: bool = False  # the latest ratings, and not a random part
    log: Log | None = None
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
        return self._without(partial(drawn, share=share, seed=self.seed))

    def hold_out_pairs(self, keys: Longs) -> Training:
        """The same, for the pairs whose keys user · 2³² + item are among these sorted ones."""
        return self._without(partial(among, keys=keys))

    def _without(self, chosen: Chooser) -> Training:
        return replace(
            self,
            by_user=self.by_user.transform(_without_chosen, "user", chosen),
            by_item=self.by_item.transform(_without_chosen, "item", chosen),
            held_out=Triples(*joined(self.by_user.map(_chosen_entries, chosen))),
        )


def local_matrices(ratings: Triples, n_users: int, n_items: int) -> tuple[Matrix, Matrix]:
    """The ratings by user and by item, whatever order they came in."""
    unsorted = Shard(0, *group_rows(ratings.users, ratings.items, ratings.values, n_users))
    by_item = transpose([unsorted], n_items)
    by_user = transpose([by_item], n_users)
    return LocalMatrix.split(by_user, n_items), LocalMatrix.split(by_item, n_users)


def _chosen_entries(shard: Shard, chosen: Chooser) -> Triples:
    kept = shard.keep(chosen(shard.rows(), shard.columns))
    return Triples(kept.rows(), kept.columns, kept.values)


def _without_chosen(shard: Shard, side: Side, chosen: Chooser) -> Shard:
    pair = (shard.rows(), shard.columns) if side == "user" else (shard.columns, shard.rows())
    return shard.keep(~chosen(*pair))
