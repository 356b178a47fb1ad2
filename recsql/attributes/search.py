"""Choosing which profiles to compare: all of them when few, the promising ones when many."""

from collections.abc import Callable

import numpy as np

from recsql.attributes.table import Attributes
from recsql.kernels.arrays import Flags, Floats, Ints, Longs
from recsql.runtime.threads import row_ranges, thread_map

EXACT_PROFILES = 2000
EXACT_PAIRS = 50_000_000
ORDERS = 8
WINDOW = 12
ROUNDS = 2
FOLLOWED = 8
SHORTEST_LIST = 16
QUERIES_PER_TASK = 512

BestOf = Callable[[Ints, Ints, int], tuple[Ints, Floats]]


def search(
    profiles: Attributes,
    best_of: BestOf,
    asking: Flags,
    offered: Flags,
    k: int,
    random: np.random.Generator,
) -> tuple[Ints, Floats]:
    """The best offered profiles, k or more, of each asking one, and their similarities.

    `best_of(queries, offers, k)` ranks each query's row of offers. Among many profiles, a query
    is offered those beside it in several sort orders, and then its neighbours' neighbours.
    """
    pool = np.flatnonzero(offered).astype(np.int32)
    is_exact = len(pool) <= EXACT_PROFILES or len(pool) * asking.sum() <= EXACT_PAIRS
    queries = np.flatnonzero(asking if is_exact else asking | offered).astype(np.int32)
    k = min(k if is_exact else max(k, SHORTEST_LIST), len(pool))

    def ranked(offers_to: Callable[[Ints], Ints]) -> tuple[Ints, Floats]:
        best = np.full((profiles.n_objects, k), -1, np.int32)
        similarity = np.zeros(best.shape, np.float32)

        def rank(start: int, stop: int) -> None:
            some = queries[start:stop]
            best[some], similarity[some] = best_of(some, offers_to(some), k)

        thread_map(rank, row_ranges(len(queries), QUERIES_PER_TASK))
        return best, similarity

    if is_exact:
        return ranked(lambda some: pool[None, :])
    found = ranked(_beside(profiles, pool, max(WINDOW, k // 2), random))
    for _ in range(ROUNDS):
        found = ranked(_through(found[0]))
    return found


def _beside(
    profiles: Attributes, pool: Ints, width: int, random: np.random.Generator
) -> Callable[[Ints], Ints]:
    """Offers of the `width` profiles around a query in each of several sort orders."""
    n_attributes = len(profiles.names)
    orders = []
    for leading in np.resize(random.permutation(n_attributes), ORDERS):
        rest = random.permutation(np.delete(np.arange(n_attributes), leading))
        keys = _sort_keys(profiles, np.append(leading, rest), random)
        order = np.argsort(keys, kind="stable")
        in_pool = np.isin(order, pool, kind="table")
        starts = np.empty(len(order), np.int64)
        starts[order] = np.clip(np.cumsum(in_pool) - 1 - width // 2, 0, max(len(pool) - width, 0))
        orders.append((order[in_pool].astype(np.int32), starts))
    steps = np.arange(min(width, len(pool)))
    return lambda some: np.hstack([order[starts[some, None] + steps] for order, starts in orders])


def _sort_keys(profiles: Attributes, precedence: Longs, random: np.random.Generator) -> Longs:
    """Keys that order profiles by one attribute after another, for as many as fit in 63 bits.

    Values are ranked at random, and a set of values goes by its highest rank, as in MinHash.
    """
    keys, room = np.zeros(profiles.n_objects, np.int64), 2**63
    owners, ranges = profiles.owners(), profiles.value_ranges()
    for attribute in precedence:
        start, stop = ranges[attribute]
        room //= stop - start + 1
        if room == 0:
            break
        entries = np.flatnonzero((profiles.values >= start) & (profiles.values < stop))
        ranks = 1 + random.permutation(stop - start)[profiles.values[entries] - start]
        highest = np.zeros_like(keys)
        np.maximum.at(highest, owners[entries], ranks)
        keys += highest * room
    return keys


def _through(best: Ints) -> Callable[[Ints], Ints]:
    """Offers of a query's neighbours, and the neighbours of the best of them."""

    def offers_to(some: Ints) -> Ints:
        followed = best[some, :FOLLOWED]
        followed = np.where(followed < 0, some[:, None], followed)
        return np.hstack([best[some], best[followed].reshape(len(some), -1)])

    return offers_to
