"""The most relevant unrated items of each user, from links between items."""

import numpy as np
from numba import njit

from recsql.arrays import Flags, Floats, Ints, Longs


@njit(cache=True, nogil=True)
def top_items(
    indptr: Longs,
    items: Ints,
    liked: Flags,
    link_indptr: Longs,
    linked: Ints,
    weight: Floats,
    liked_weight: Floats,
    popularity: Floats,
    by_popularity: Ints,
    size: int,
) -> tuple[Ints, Floats]:
    """Each row's `size` unrated items of highest relevance, best first."""
    index = np.full((len(indptr) - 1, size), -1, np.int32)
    relevance = np.zeros((len(indptr) - 1, size), np.float32)
    total = np.zeros(len(popularity))
    for user in range(len(indptr) - 1):
        if indptr[user] == indptr[user + 1]:
            continue
        total[:] = 0
        for entry in range(indptr[user], indptr[user + 1]):
            for link in range(link_indptr[items[entry]], link_indptr[items[entry] + 1]):
                total[linked[link]] += np.float64(weight[link]) + liked[entry] * liked_weight[link]
        for item in range(len(total)):
            total[item] = np.float32(popularity[item] + max(total[item], 0.0))
        for entry in range(indptr[user], indptr[user + 1]):
            total[items[entry]] = 0
        for item in range(len(total)):
            if total[item] > relevance[user, size - 1]:
                at = size - 1
                while at > 0 and total[item] > relevance[user, at - 1]:
                    relevance[user, at] = relevance[user, at - 1]
                    index[user, at] = index[user, at - 1]
                    at -= 1
                relevance[user, at] = total[item]
                index[user, at] = item
    return index, relevance
