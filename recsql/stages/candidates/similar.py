"""Each item's most similar items, for `similar_items`."""

import numpy as np

from recsql.kernels.arrays import Neighbours
from recsql.stages.candidates.sources import Sources
from recsql.stages.predictors.unrated import with_similar_by_attributes
from recsql.stages.training import Training

SIMILAR_ITEMS = 20


def similar_items(sources: Sources, data: Training) -> Neighbours:
    pairs = sources.pairs
    starts = np.searchsorted(pairs.sources, np.arange(data.n_items + 1, dtype=np.int32))
    used = np.arange(SIMILAR_ITEMS) < np.diff(starts)[:, None]
    first = np.arange(len(pairs.sources)) - starts[pairs.sources] < SIMILAR_ITEMS
    similar = Neighbours(np.full(used.shape, -1, np.int32), np.zeros(used.shape, np.float32))
    similar.index[used], similar.weight[used] = pairs.targets[first], pairs.similarity[first]
    return with_similar_by_attributes(similar, data)
