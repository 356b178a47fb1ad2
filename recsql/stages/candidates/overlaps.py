"""How much items share their users.

    overlap(i, j) = Σ weight(u) over the users who rated both,  weight(u) ∝ 1 / √(u's ratings)

It is counted for two signals, picks (any event) and likes, which are the first axis of the
arrays here. Where every pick is liked, there is the first alone.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recsql.kernels.arrays import Flags, Floats, Ints, Longs, Shard
from recsql.kernels.best import unpack
from recsql.kernels.cooccurrence import count_overlaps
from recsql.kernels.events import LIKED
from recsql.kernels.sparse import drawn
from recsql.sparse.matrix import Matrix

LONGEST_HISTORY = 2048
LARGEST_HEAD = 7000
HEAD_COVERAGE = 0.995
WELL_RATED = 30  # with fewer ratings, an item gains nothing from being in the head
FEWEST_PAIRS, MOST_PAIRS = 20, 100
SIMILARITY_SHRINKAGE = 20.0


class Pairs(NamedTuple):
    """Each source item's most similar items, in order of source, then best first."""

    sources: Ints
    targets: Ints
    similarity: Floats
    overlap: Floats


@dataclass(frozen=True)
class Overlaps:
    own: Floats  # each item's overlap with itself
    head: Ints  # the most rated items, most first
    dense: Floats  # the overlap of every two head items
    pairs: Pairs


def count(by_user: Matrix, seed: int) -> Overlaps:
    """`by_user` is the log's picks."""
    head, lengths = most_rated(by_user.column_counts()), by_user.counts
    if lengths.max() > LONGEST_HISTORY:
        by_user = by_user.transform(_thinned, lengths, seed)
    by_item = by_user.transposed()
    user_weight = np.maximum(lengths, 1) ** -0.5
    user_weight = (user_weight / np.average(user_weight, weights=lengths)).astype(np.float32)

    own = np.concatenate(by_item.map(_own_overlaps, user_weight), axis=1)
    signals = 1 if np.array_equal(*own) else 2
    inverse_norm = (own.sum(axis=0) + SIMILARITY_SHRINKAGE) ** -0.5
    parts = by_item.map(_overlaps, by_user.whole(), user_weight, inverse_norm, head)

    pairs = Pairs(*map(np.hstack, zip(*(part[0] for part in parts), strict=True)))
    dense = np.empty((signals, len(head), len(head)), np.float32)
    for _, rows, values in parts:
        dense[:, rows] = values[:signals]
    return Overlaps(own[:signals], head, dense, pairs._replace(overlap=pairs.overlap[:signals]))


def most_rated(counts: Longs) -> Ints:
    """The head: enough items to hold nearly all of Σ count², which is where lists come from.

    Its size stays near the cube root of the ratings, so that inverting it takes linear time.
    """
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    mass = np.cumsum(counts[order] ** 2)
    root = np.cbrt(counts.sum())
    needed = min(np.searchsorted(mass, HEAD_COVERAGE * mass[-1]), np.sum(counts >= WELL_RATED))
    size = np.clip(needed, 20 * root, 50 * root)
    return order[: min(int(size), LARGEST_HEAD)].astype(np.int32)


def most_pairs(counts: Longs) -> Longs:
    """How many similar items are kept for items with that many ratings."""
    return np.minimum(counts * FEWEST_PAIRS, MOST_PAIRS)


def positions(chosen: Ints, n_items: int) -> Ints:
    """Each item's position in `chosen`, or -1."""
    position = np.full(n_items, -1, np.int32)
    position[chosen] = np.arange(len(chosen))
    return position


def _thinned(shard: Shard, lengths: Longs, seed: int) -> Shard:
    """Halve each over-long history until it fits: a history costs its length squared."""
    users, wanted = shard.rows(), np.ones(len(shard.columns), bool)
    for halving in range(int(np.ceil(np.log2(lengths.max() / LONGEST_HISTORY)))):
        long = np.flatnonzero((lengths > LONGEST_HISTORY << halving)[users])
        wanted[long] &= drawn(users[long], shard.columns[long], 0.5, seed + 1 + halving)
    return shard.keep(wanted)


def _own_overlaps(shard: Shard, user_weight: Floats) -> Floats:
    rows, picks = shard.rows() - shard.first, user_weight[shard.columns]
    signals = picks, picks * (shard.values == LIKED)
    return np.array([np.bincount(rows, signal, shard.n_rows) for signal in signals], np.float32)


def _overlaps(
    shard: Shard,
    by_user: Shard,
    user_weight: Floats,
    inverse_norm: Floats,
    head: Ints,
) -> tuple[Pairs, Longs, Floats]:
    """The shard's pairs, and which rows of the dense overlaps it holds, with their values."""
    stop = shard.first + shard.n_rows
    rows = np.flatnonzero((head >= shard.first) & (head < stop))
    head_row = positions(head[rows] - shard.first, shard.n_rows)
    dense = np.zeros((2, len(rows), len(head)), np.float32)

    room = most_pairs(np.diff(shard.indptr))
    places = np.concatenate([[0], np.cumsum(room)])
    keys, overlap = np.zeros(places[-1], np.int64), np.zeros((2, places[-1]), np.float32)
    raters, histories = _with_likes(shard), _with_likes(by_user)
    results = head, head_row, dense, (places, keys, overlap)
    count_overlaps(shard.first, raters, histories, user_weight, inverse_norm, *results)

    used = keys > 0
    sources = np.repeat(np.arange(shard.first, stop, dtype=np.int32), room)
    return Pairs(sources[used], *unpack(keys[used]), overlap.compress(used, axis=1)), rows, dense


def _with_likes(shard: Shard) -> tuple[Longs, Ints, Flags]:
    return shard.indptr, shard.columns, shard.values == LIKED
