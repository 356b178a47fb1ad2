"""Links from the order of events: what comes next, what came before, what is bought together."""

import numpy as np

from recsql.kernels.arrays import Doubles, Shard
from recsql.sparse.matrix import Matrix
from recsql.sparse.products import SAME_COLUMN, Window, best_products
from recsql.stages.candidates.channel import Channel
from recsql.stages.log import Log

LINKS = 100
FOLLOWING_EVENTS = 10
GAP_DECAY = 0.8
SOURCE_DAMPING, TARGET_DAMPING = 0.8, 0.2
LARGEST_BASKET = 200  # a basket costs its size squared


def sequence_links(log: Log) -> dict[str, Channel]:
    """Σ gap^−0.8 over the steps within about ten events, where an item counts 1/√(step's size)."""
    if log.clock is None:
        return {}
    steps, user_of = log.steps()
    sizes = steps.counts[steps.counts > 0]
    gaps = np.arange(1, max(1, round(FOLLOWING_EVENTS / sizes.mean())) + 1, dtype=np.int32)
    weights = (gaps**-GAP_DECAY).astype(np.float32)
    both = _both_ways(steps)
    return {
        "next": _links(*both, Window(gaps, weights, user_of)),
        "before": _links(*both, Window(-gaps, weights, user_of)),
    }


def order_links(log: Log) -> dict[str, Channel]:
    if log.clock is None and not log.has_orders:
        return {}
    return {"together": _links(*_both_ways(log.baskets()))}


def _both_ways(groups: Matrix) -> tuple[Matrix, Shard]:
    shares = groups.transform(_shared_out)
    return shares.transposed(), shares.whole()


def _links(by_item: Matrix, by_group: Shard, window: Window = SAME_COLUMN) -> Channel:
    counts = np.concatenate(by_item.map(_row_sums)) + 1
    links = best_products(by_item, by_group, LINKS, counts**-TARGET_DAMPING, window)
    damping = (counts**-SOURCE_DAMPING).astype(np.float32)
    return Channel.of(links._replace(values=links.values * damping[links.rows()]))


def _shared_out(shard: Shard) -> Shard:
    """Each row's entries as 1/√size, less those of a huge row beyond an even sample."""
    sizes = np.repeat(np.diff(shard.indptr), np.diff(shard.indptr))
    sampled = np.arange(len(sizes)) % -(-sizes // LARGEST_BASKET) == 0
    return shard._replace(values=sizes.astype(np.float32) ** -0.5).keep(sampled)


def _row_sums(shard: Shard) -> Doubles:
    return np.bincount(shard.rows() - shard.first, shard.values, shard.n_rows)
