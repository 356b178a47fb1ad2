"""Shortlists for many users at once, by the formula that SQL serves for one."""

import numpy as np
from threadpoolctl import threadpool_limits

from recsql.kernels.arrays import Floats, Ints, joined
from recsql.kernels.best import unpack
from recsql.kernels.candidates import best_of_lists
from recsql.kernels.events import Events
from recsql.runtime.threads import row_ranges
from recsql.stages.log import Log
from recsql.stages.ordering.features import POOL, Describer
from recsql.stages.ordering.network import Network

ROWS_PER_BATCH = 60_000


def shortlists(
    log: Log, describer: Describer, network: Network, sizes: tuple[int, int], with_own: bool
) -> list[tuple[Ints, Ints, Floats]]:
    """The user, item and relevance of each user's best items, a part for each shard.

    `sizes` is how many are wanted, and how many candidates go before the gate.
    """
    with threadpool_limits(1):
        return log.events.map(_shortlists, log.n_users, describer, network, *sizes, with_own)


def best_items(
    events: Events,
    describer: Describer,
    network: Network,
    size: int,
    with_own: bool,
    pool: int = POOL,
) -> tuple[Ints, Ints, Floats]:
    """The row, item and relevance of each history's best items, best first."""
    found = describer.candidates(events, with_own, pool)
    is_new = describer.items.events[found.items] == 0
    relevance = np.where(is_new, found.reach, network.relevance(found.features))
    keys = -np.sort(-best_of_lists(found.offsets, found.items, relevance, size), axis=1)
    rows = np.repeat(np.arange(len(keys), dtype=np.int32), np.count_nonzero(keys, axis=1))
    return rows, *unpack(keys[keys > 0])


def _shortlists(
    events: Events,
    n_users: int,
    describer: Describer,
    network: Network,
    size: int,
    candidates: int,
    with_own: bool,
) -> tuple[Ints, Ints, Floats]:
    active = np.flatnonzero(np.diff(events.indptr)[: max(n_users - events.first, 0)])
    packed = events._replace(first=0, indptr=np.append(0, events.indptr[active + 1]))
    pool = max(POOL, candidates)
    parts = []
    for low, high in row_ranges(len(active), 1 + ROWS_PER_BATCH // pool) or [(0, 0)]:
        rows, *best = best_items(packed.slice(low, high), describer, network, size, with_own, pool)
        parts.append(((active[low:high] + events.first).astype(np.int32)[rows], *best))
    users, items, relevance = joined(parts)
    return users, items, relevance
