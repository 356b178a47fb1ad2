"""A shard of the event log."""

from typing import Any, NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Flags, Floats, Ints, Longs, Shard

# What an event says: a liked goal, a goal with a lower rating, a view or a cart, a dislike.
LIKED, RATED, SIGNAL, AGAINST = 1.0, 0.5, 0.0, -1.0


class Events(NamedTuple):
    """Consecutive users' events, from user `first`. Within a user they ascend by step."""

    first: int
    indptr: Longs
    columns: Ints  # the items
    values: Floats  # LIKED, RATED, SIGNAL or AGAINST
    step: Doubles  # all 0 where there is no order, and infinite where one is missing
    quantity: Floats
    order: Ints  # equal within one user's order; all 0 where there are no order ids

    @property
    def n_rows(self) -> int:
        return len(self.indptr) - 1

    def rows(self) -> Ints:
        return Shard(*self[:4]).rows()

    def taken(self, first: int, indptr: Longs, index: Any) -> Events:
        """The events at `index`, as the rows that `indptr` makes of them."""
        return Events(first, indptr, *(column[index] for column in self[2:]))

    def keep(self, wanted: Flags) -> Events:
        kept = np.flatnonzero(wanted)
        return self.taken(self.first, np.searchsorted(kept, self.indptr), kept)

    def slice(self, start: int, stop: int) -> Events:
        low, high = self.indptr[start], self.indptr[stop]
        return self.taken(self.first + start, self.indptr[start : stop + 1] - low, np.s_[low:high])

    def starts_step(self) -> Flags:
        """Whether each event is the first of its user's step."""
        starts = np.ones(len(self.step) + 1, bool)
        starts[1:-1] = self.step[1:] != self.step[:-1]
        starts[self.indptr] = True
        return starts[:-1]

    def steps_back(self) -> Longs:
        """For each event, how many of its user's steps come after it."""
        number = np.cumsum(np.concatenate([[0], self.starts_step()]))
        return np.repeat(number[self.indptr[1:]], np.diff(self.indptr)) - number[1:]
