"""Shortlists for many users at once, by the formula that SQL serves for one."""

import numpy as np

from recsql.kernels.arrays import Floats, Ints, joined
from recsql.kernels.events import Events
from recsql.runtime.threads import row_ranges
from recsql.stages.log import Log
from recsql.stages.ordering.features import POOL, Describer
from recsql.stages.ordering.network import Network

ROWS_PER_BATCH = 150_000


def shortlists(
    log: Log, describer: Describer, network: Network, sizes: tuple[int, int], with_own: bool
) -> list[tuple[Ints, Ints, Floats]]:
    """The user, item and relevance of each user's best items, a part for each shard.

    `sizes` is how many are wanted, and how many candidates go before the gate.
    """
    return log.events.map(_shortlists, log.n_users, describer, network, *sizes, with_own)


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
        rows, *best = describer.best_items(packed.slice(low, high), network, size, with_own, pool)
        parts.append(((active[low:high] + events.first).astype(np.int32)[rows], *best))
    users, items, relevance = joined(parts)
    return users, items, relevance
