"""The candidates of many histories and their features, as sql/serving works them out for one."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Flags, Floats, Ints, Longs
from recsql.kernels.best import unpack
from recsql.kernels.candidates import gather
from recsql.kernels.events import Events
from recsql.kernels.order import best_rows
from recsql.stages.candidates.channel import CHANNELS, packed
from recsql.stages.candidates.sources import Sources
from recsql.stages.log import Log
from recsql.stages.ordering.histories import Histories, Timing, summarise
from recsql.stages.ordering.network import Network

POOL, BEST_SELLERS = 150, 80
NEW_ITEM_GAIN = 1e-9  # a new item's links only order it among the other new ones


class Candidates(NamedTuple):
    """List k has the rows offsets[k] to offsets[k + 1]."""

    offsets: Longs
    items: Ints
    bought: Flags
    entries: Ints  # in the history, or -1
    sums: Doubles
    histories: Histories
    traits: Floats

    def lists(self) -> Longs:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def features(self, rows: Longs) -> Floats:
        parts = (
            np.arcsinh(self.sums.take(rows, axis=0).astype(np.float32)),
            self.histories.own_features.take(self.entries[rows], axis=0),
            self.histories.user_features.take(self.lists()[rows], axis=0),
            self.traits.take(self.items[rows], axis=0),
        )
        return np.concatenate(parts, axis=1, dtype=np.float32)


def offers_of(popularity: Floats, is_new: Flags, offered: Flags) -> tuple[Floats, Ints, Doubles]:
    """The items that lists may hold, as the kernel takes them."""
    by_popularity = np.argsort(-popularity, kind="stable").astype(np.int32)
    gain = np.where(is_new, NEW_ITEM_GAIN, 1) * offered
    return popularity, by_popularity[offered[by_popularity]], gain


@dataclass(frozen=True)
class Describer:
    links: tuple[Longs, Ints, Floats, Floats]
    offers: tuple[Floats, Ints, Doubles]
    traits: Floats
    is_new: Flags
    repeats: bool
    timing: Timing

    @classmethod
    def of(cls, sources: Sources, log: Log, offered: Flags) -> Describer:
        links, items = packed([sources.channels[name] for name in CHANNELS]), sources.items
        timing = Timing(log.clock, log.now, log.horizon)
        is_new = items.events == 0
        offers = offers_of(items.popularity, is_new, offered)
        return cls(links, offers, items.traits, is_new, items.repeats, timing)

    def candidates(self, events: Events, with_own: bool) -> Candidates:
        own, (offsets, items, entries, _, sums) = self._gathered(
            events, with_own, (POOL, BEST_SELLERS)
        )
        bought = np.append(own.bought, False)[entries]
        return Candidates(offsets, items, bought, entries, sums, own, self.traits)

    def best_items(
        self, events: Events, network: Network, size: int, with_own: bool, pool: int = POOL
    ) -> tuple[Ints, Ints, Floats]:
        """The row, item and relevance of each history's best items, best first."""
        return self._best(*self._gathered(events, with_own, (pool, BEST_SELLERS)), network, size)

    def own_items(self, events: Events, network: Network) -> tuple[Ints, Ints, Floats]:
        """The same for every item of each history, and one other, as a pool cannot be empty."""
        own, rows = self._gathered(events, True, (1, 0))
        return self._best(own, rows, network, int(np.diff(rows[0]).max(initial=1)))

    def _best(
        self, own: Histories, rows: Any, network: Network, size: int
    ) -> tuple[Ints, Ints, Floats]:
        features = own.own_features, own.user_features, self.traits
        weights = np.ascontiguousarray(network.hidden.T), network.output
        keys = best_rows(rows, features, self.is_new, weights, size)
        owners = np.repeat(np.arange(len(keys), dtype=np.int32), np.count_nonzero(keys, axis=1))
        return owners, *unpack(keys[keys > 0])

    def _gathered(
        self, events: Events, with_own: bool, sizes: tuple[int, int]
    ) -> tuple[Histories, Any]:
        own = summarise(events, self.timing, self.repeats)
        return own, gather(own[:5], self.links, self.offers, sizes, with_own)
