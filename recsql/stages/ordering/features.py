"""The candidates of many histories and their features, as sql/serving works them out for one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Flags, Floats, Ints, Longs
from recsql.kernels.candidates import gather
from recsql.kernels.events import Events
from recsql.stages.candidates.items import Items
from recsql.stages.candidates.sources import Sources
from recsql.stages.log import Log
from recsql.stages.ordering.histories import Timing, summarise

POOL, BEST_SELLERS = 150, 80
NEW_ITEM_GAIN = 1e-9  # a new item's links only order it among the other new ones


class Candidates(NamedTuple):
    """List k has the rows offsets[k] to offsets[k + 1]."""

    offsets: Longs
    items: Ints
    bought: Flags
    reach: Floats
    features: Doubles

    def lists(self) -> Longs:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


@dataclass(frozen=True)
class Describer:
    links: tuple[Longs, Ints, Floats, Floats]
    offers: tuple[Floats, Ints, Doubles]
    items: Items
    timing: Timing

    @classmethod
    def of(cls, sources: Sources, log: Log, offered: Flags) -> Describer:
        items = sources.items
        by_popularity = np.argsort(-items.popularity, kind="stable").astype(np.int32)
        gain = np.where(items.events > 0, 1, NEW_ITEM_GAIN) * offered
        offers = items.popularity, by_popularity[offered[by_popularity]], gain
        return cls(sources.packed_links(), offers, items, Timing(log.clock, log.now, log.horizon))

    def candidates(self, events: Events, with_own: bool, pool: int = POOL) -> Candidates:
        own = summarise(events, self.timing, self.items.repeats)
        found = gather(own[:5], self.links, self.offers, (pool, BEST_SELLERS), with_own)
        offsets, items, entries, reach, sums = found
        parts = (
            np.arcsinh(sums, out=sums),
            own.own_features.take(entries, axis=0),
            np.repeat(own.user_features, np.diff(offsets), axis=0),
            self.items.traits.take(items, axis=0),
        )
        bought = np.append(own.bought, False)[entries]
        return Candidates(offsets, items, bought, reach, np.concatenate(parts, axis=1))
