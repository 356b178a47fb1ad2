"""The event log as the stages see it, and the matrices that follow from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from recsql.kernels.arrays import Ints, Longs, Shard
from recsql.kernels.events import AGAINST, RATED, Events
from recsql.sparse.matrix import Matrix

Clock = Literal["time", "sequence"] | None


@dataclass(frozen=True)
class Log:
    """`events` has a row for each user, and after those a row for each order of a guest.

    Under a clock of time, `now` is the last event's, and `horizon` the length of the latest stretch
    of events: the unit in which all ages are measured. Otherwise they are 0 and 1.
    """

    events: Matrix
    n_users: int
    clock: Clock = None
    has_orders: bool = False
    now: float = 0.0
    horizon: float = 1.0

    @property
    def n_items(self) -> int:
        return self.events.n_columns

    @cached_property
    def n_events(self) -> int:
        return int(self.events.counts.sum())

    def picks(self) -> Matrix:
        """Users by items: the strongest thing that each did with each, dislikes aside."""
        return self.events.transform(_picks, self.n_items)

    def steps(self) -> tuple[Matrix, Ints]:
        """Steps by items, each step after its user's previous one; and the user of each step."""
        return self._grouped(by_order=False, least=np.nextafter(AGAINST, 0))

    def baskets(self) -> Matrix:
        """Orders by items: 1 where it was bought. Without order ids, a step is an order."""
        return self._grouped(by_order=self.has_orders, least=RATED)[0]

    def _grouped(self, *, by_order: bool, least: float) -> tuple[Matrix, Ints]:
        sizes = np.concatenate(self.events.map(_group_counts, by_order))
        firsts = np.concatenate([[0], np.cumsum(sizes)])
        shared = by_order, least, firsts, self.n_items
        groups = self.events.transform(_groups, *shared, bounds=firsts[self.events.bounds])
        return groups, np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def _picks(events: Events, n_items: int) -> Shard:
    events = events.keep(events.values > AGAINST)
    rows = events.rows().astype(np.int64) - events.first
    # The value rides in the key's lowest bits, so that one sort finds each pair's highest.
    keys = np.sort((rows * n_items + events.columns) * 4 + (events.values * 2).astype(np.int64))
    keys = keys[np.diff(keys >> 2, append=-1) != 0]
    shard = _as_shard(keys >> 2, events.first, events.n_rows, n_items)
    return shard._replace(values=(keys & 3).astype(np.float32) / 2)


def _group_of(events: Events, by_order: bool) -> Longs:
    """Each event's step or order, numbered from 0, user after user."""
    if not by_order:
        return np.cumsum(events.starts_step()) - 1
    return np.unique_inverse(events.rows().astype(np.int64) << 32 | events.order).inverse_indices


def _group_counts(events: Events, by_order: bool) -> Longs:
    so_far = np.maximum.accumulate(np.concatenate([[0], _group_of(events, by_order) + 1]))
    return np.diff(so_far[events.indptr])


def _groups(events: Events, by_order: bool, least: float, firsts: Longs, n_items: int) -> Shard:
    keys = np.sort((_group_of(events, by_order) * n_items + events.columns)[events.values >= least])
    first, stop = firsts[[events.first, events.first + events.n_rows]].tolist()
    return _as_shard(keys[np.diff(keys, append=-1) != 0], first, stop - first, n_items)


def _as_shard(keys: Longs, first: int, n_rows: int, n_items: int) -> Shard:
    """Ones at the sorted keys row · n_items + item."""
    rows, items = np.divmod(keys, n_items)
    indptr = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=n_rows))])
    return Shard(first, indptr, items.astype(np.int32), np.ones(len(keys), np.float32))
