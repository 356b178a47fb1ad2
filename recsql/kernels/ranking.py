"""Ranking items for users: their shortlists, and where their held-out likes come."""

import numpy as np
from numba import njit

from recsql.arrays import Doubles, Flags, Floats, Ints, Longs
from recsql.kernels.best import choose, pack, reached


@njit(cache=True, nogil=True)
def top_items(
    histories: tuple[Longs, Ints, Flags],
    links: tuple[Longs, Ints, Doubles],
    popularity: Floats,
    by_popularity: Ints,
    size: int,
) -> Longs:
    """The keys of each user's `size` unrated items of highest relevance, best first.

    A link's weight is in row 1 for a user who liked its source, and in row 0 for any other.
    """
    indptr, items, liked = histories
    starts, linked, weights = links
    n_items = len(popularity)
    best = np.zeros((len(indptr) - 1, size), np.int64)
    sums = np.zeros(n_items)
    found = np.empty(n_items, np.int32)
    keys = np.empty(n_items, np.int64)
    closed_to = np.full(n_items, -1, np.int32)  # the last user who rated it or was offered it
    for user in range(len(best)):
        history = items[indptr[user] : indptr[user + 1]]
        if len(history) == 0:
            continue
        for entry in range(indptr[user], indptr[user + 1]):
            source, row = items[entry], np.uint8(liked[entry])
            closed_to[source] = user
            for link in range(np.uint64(starts[source]), np.uint64(starts[source + 1])):
                sums[np.uint32(linked[link])] += weights[row, link]

        # Links only add, so an item beyond the most popular `size` needs one to get in.
        n_keys, floor = 0, 2**63 - 1
        for item in by_popularity:
            if n_keys == size:
                break
            if closed_to[item] != user:
                closed_to[item] = user
                keys[n_keys] = pack(popularity[item] + max(sums[item], 0.0), item)
                floor = min(floor, keys[n_keys])
                n_keys += 1
        for step in range(reached(history, starts, linked, found)):
            item = found[step]
            key = pack(popularity[item] + max(sums[item], 0.0), item)
            sums[item] = 0
            if key > floor and closed_to[item] != user:
                closed_to[item] = user
                keys[n_keys] = key
                n_keys += 1
        choose(keys, n_keys, best[user])
    return best


@njit(cache=True, nogil=True)
def places_of(scores: Floats, bonus: Floats, indptr: Longs, items: Ints) -> Ints:
    """For each user's `items`, its place from 1 when ordered by `bonus` + the user's `scores`."""
    places = np.empty(len(items), np.int32)
    for user in range(len(scores)):
        for entry in range(indptr[user], indptr[user + 1]):
            own = scores[user, items[entry]] + bonus[items[entry]]
            place = np.int32(0)
            for other in range(len(bonus)):
                place = np.int32(place + (scores[user, other] + bonus[other] >= own))
            places[entry] = place
    return places
