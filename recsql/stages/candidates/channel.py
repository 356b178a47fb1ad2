"""One kind of link between items."""

from typing import Any, NamedTuple

import numpy as np

from recsql.kernels.arrays import Floats, Ints, Longs, Shard

CHANNELS = ("people", "next", "before", "together", "alike")
LINKS_PER_LIST = 7000
FEWEST_LINKS, MOST_LINKS = 50, 200


def links_per_item(lengths: Longs) -> int:
    """A list sums the links of a whole history, so the longer histories are, the fewer it needs."""
    usual = lengths[lengths > 0].mean() if lengths.any() else 1
    return int(np.clip(LINKS_PER_LIST / usual, FEWEST_LINKS, MOST_LINKS))


class Channel(NamedTuple):
    """Item j's links are entries indptr[j] to indptr[j + 1]. A liked j adds `liked_weight` too."""

    indptr: Longs
    linked: Ints
    weight: Floats
    liked_weight: Floats  # empty if all are 0

    @classmethod
    def of(cls, links: Shard) -> Channel:
        return cls(links.indptr, links.columns, links.values, links.values[:0])

    @classmethod
    def empty(cls, n_items: int) -> Channel:
        nothing = np.empty(0, np.float32)
        return cls(np.zeros(n_items + 1, np.int64), np.empty(0, np.int32), nothing, nothing)

    def rows(self, number: int, low: int, high: int) -> tuple[Ints, Ints, Floats, Floats, Any]:
        """The source, target, two weights and channel `number` of the links from these items."""
        part = Shard(0, *self[:3]).slice(low, high)
        liked = self.liked_weight[self.indptr[low] : self.indptr[high]]
        liked = liked if len(self.liked_weight) else np.zeros_like(part.values)
        return part.rows(), part.columns, part.values, liked, np.full(len(liked), number, np.int8)

    def scaled(self, factor: float) -> Channel:
        weights = self.weight * np.float32(factor), self.liked_weight * np.float32(factor)
        return Channel(self.indptr, self.linked, *weights)


def packed(channels: list[Channel]) -> tuple[Longs, Ints, Floats, Floats]:
    """The links of all CHANNELS end to end, as the kernel takes them."""
    ends = np.cumsum([0, *(len(links.linked) for links in channels)])
    starts = np.array([links.indptr + end for links, end in zip(channels, ends, strict=False)])
    linked = np.concatenate([links.linked for links in channels])
    weight = np.concatenate([links.weight for links in channels])
    return starts, linked, weight, channels[0].liked_weight
