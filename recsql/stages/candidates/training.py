"""Training the ranker: count the overlaps, settle the settings, and keep the links."""

import numpy as np
from threadpoolctl import threadpool_limits

from recsql.kernels.arrays import Floats, Longs, Neighbours, Shard
from recsql.kernels.sparse import group_rows
from recsql.stages.candidates.fitted import Ranker
from recsql.stages.candidates.links import links
from recsql.stages.candidates.overlaps import Pairs, count, liked_threshold
from recsql.stages.candidates.settings import Settings, by_rule
from recsql.stages.candidates.tuning import tuned
from recsql.stages.training import Training

SIMILAR_ITEMS = 20


def train(data: Training, previous: Ranker | None) -> Ranker:
    """A ranker with the settings of `previous`, or else those that `data.held_out` chooses."""
    overlaps, like_rate = count(data), _like_rate(data)
    with threadpool_limits(1):  # `algebra` spreads the work itself
        if previous is None:
            settings = tuned(data, overlaps, like_rate, by_rule(data))
        else:
            settings = Settings(**previous.settings)
        sources, targets, weights = links(overlaps, settings)
    weights *= settings.boost(data.by_item.counts)[targets]
    indptr, linked, weight = group_rows(sources, targets, weights[0], data.n_items)
    liked_weight = np.zeros_like(weight)
    if data.scale:
        _, _, liked_weight = group_rows(sources, targets, weights[1], data.n_items)
    popularity = settings.popularity * like_rate
    similar = _most_similar(overlaps.pairs, data.n_items)
    return Ranker(indptr, linked, weight, liked_weight, popularity, similar, settings._asdict())


def _like_rate(data: Training) -> Floats:
    """The share of users who like each item. Of two with as many likes, the less disliked wins."""
    likes = np.concatenate(data.by_item.map(_likes, liked_threshold(data)))
    smoothed = likes + (likes + 1) / (data.by_item.counts + 2)
    return (smoothed / (np.count_nonzero(data.by_user.counts) + 1)).astype(np.float32)


def _likes(shard: Shard, liked_from: np.float32) -> Longs:
    return np.diff(shard.keep(shard.values >= liked_from).indptr)


def _most_similar(pairs: Pairs, n_items: int) -> Neighbours:
    starts = np.searchsorted(pairs.sources, np.arange(n_items + 1, dtype=np.int32))
    used = np.arange(SIMILAR_ITEMS) < np.diff(starts)[:, None]
    first = np.arange(len(pairs.sources)) - starts[pairs.sources] < SIMILAR_ITEMS
    similar = Neighbours(np.full(used.shape, -1, np.int32), np.zeros(used.shape, np.float32))
    similar.index[used], similar.weight[used] = pairs.targets[first], pairs.similarity[first]
    return similar
