"""What the stages' memory estimates depend on. Their constants are bytes, from measured fits."""

from typing import NamedTuple

from recsql.kernels.arrays import Longs


class Sizes(NamedTuple):
    item_counts: Longs  # the events of each item that has any
    raters: int  # users with an event
    users: int  # with those known only by their attributes
    items: int
    scored_pairs: int  # the most that one query predicts

    @property
    def ratings(self) -> int:
        return int(self.item_counts.sum())

    @property
    def rows(self) -> int:
        return self.users + self.items
