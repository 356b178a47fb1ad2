"""Ranking items for users: their shortlists, and where their held-out likes come."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Flags, Floats, Ints, Longs
from recsql.kernels.best import offer, pack, reached, sort_heap


@njit(cache=True, nogil=True)
def top_items(
    histories: tuple[Longs, Ints, Flags],
    links: tuple[Longs, Ints, Floats, Floats],
    popularity: Floats,
    by_popularity: Ints,
    size: int,
) -> Longs:
    """The keys of each user's `size` unrated items of highest relevance, best first."""
    indptr, items, liked = histories
    starts, linked, weight, liked_weight = links
    n_items = len(popularity)
    best = np.zeros((len(indptr) - 1, size), np.int64)
    sums = np.zeros(n_items)
    found = np.empty(n_items, np.int32)
    closed_to = np.full(n_items, -1, np.int32)  # the last user who rated it or was offered it
    for user in range(len(best)):
        history = items[indptr[user] : indptr[user + 1]]
        if len(history) == 0:
            continue
        for entry in range(indptr[user], indptr[user + 1]):
            source, is_liked = items[entry], liked[entry]
            closed_to[source] = user
            for link in range(np.uint64(starts[source]), np.uint64(starts[source + 1])):
                added = np.float64(weight[link])
                if is_liked:
                    added += liked_weight[link]
                sums[np.uint32(linked[link])] += added

        # Links only add, so an item beyond the most popular `size` needs one to get in.
        heap, offered = best[user], 0
        for item in by_popularity:
            if offered == size:
                break
            if closed_to[item] != user:
                closed_to[item] = user
                offer(heap, pack(popularity[item] + max(sums[item], 0.0), item))
                offered += 1
        floor = offer(heap, 0)
        for step in range(reached(history, starts, linked, found)):
            other = np.uint32(found[step])
            relevance = np.float32(popularity[other] + max(sums[other], 0.0))
            sums[other] = 0
            if relevance >= floor and closed_to[other] != user:
                closed_to[other] = user
                floor = offer(heap, pack(relevance, found[step]))
        sort_heap(heap)
    return best


@njit(cache=True, nogil=True)
def places_of(
    regressions: Floats,
    tastes: Floats,
    mix: Floats,
    boost: Floats,
    popularity: Floats,
    rated: tuple[Longs, Ints],
    wanted: tuple[Longs, Ints],
) -> Ints:
    """The place of each wanted item among its user's unrated items: from 1, and last of a tie.

    They are ordered by popularity + boost · max(0, Σ mix · score), over the scores in
    `regressions` and `tastes`, which are signals × users × items.
    """
    rated_starts, rated_items = rated
    wanted_starts, wanted_items = wanted
    places = np.empty(len(wanted_items), np.int32)
    scores = np.empty(len(popularity), np.float32)
    for user in range(len(rated_starts) - 1):
        scores[:] = 0
        for signal in range(len(mix)):
            regression_share, taste_share = mix[signal, 0], mix[signal, 1]
            for item in range(len(scores)):
                scores[item] += regression_share * regressions[signal, user, item]
                scores[item] += taste_share * tastes[signal, user, item]
        for item in range(len(scores)):
            scores[item] = popularity[item] + boost[item] * max(scores[item], np.float32(0))
        for entry in range(rated_starts[user], rated_starts[user + 1]):
            scores[rated_items[entry]] = 0
        for entry in range(wanted_starts[user], wanted_starts[user + 1]):
            own, place = scores[wanted_items[entry]], 0
            for item in range(len(scores)):
                place += scores[item] >= own
            places[entry] = place
    return places
