"""Shortlists for many users at once, by the formula that SQL serves for one."""

import numpy as np

from recsql.kernels.arrays import Neighbours, Shard
from recsql.kernels.best import unpack
from recsql.kernels.ranking import top_items
from recsql.stages.candidates.fitted import Ranker


def shortlist(shard: Shard, ranker: Ranker, liked_from: float, size: int) -> Neighbours:
    """The `size` unrated items of highest relevance for each user of the shard."""
    by_popularity = np.argsort(-ranker.popularity, kind="stable").astype(np.int32)
    histories = shard.indptr, shard.columns, shard.values >= np.float32(liked_from)
    links = ranker.indptr, ranker.linked, ranker.weight, ranker.liked_weight
    return unpack(top_items(histories, links, ranker.popularity, by_popularity, size))
