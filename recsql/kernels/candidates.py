"""Each list's candidates and their sums over the history, as sql/serving works them out."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Doubles, Flags, Floats, Ints, Longs
from recsql.kernels.best import offer, pack

WEIGHTINGS = 3


@njit(cache=True, nogil=True, fastmath={"contract"})
def gather(
    history: tuple[Longs, Ints, Doubles, Flags, Flags],
    links: tuple[Longs, Ints, Floats, Floats],
    items: tuple[Floats, Ints, Doubles],
    sizes: tuple[int, int],
    with_own: bool,
) -> tuple[Longs, Ints, Ints, Floats, Doubles]:
    """Where each list starts, and each row's item, entry in the history or -1, reach and sums.

    A history is distinct items, with a weight under each weighting, whether each is liked and
    whether it is a goal. Row c of `starts` indexes channel c's links, and the first channel may
    have liked weights. The sums are channels × weightings, and then that of the liked weights.
    The rows are the `pool` items of most reach that are no goal of the user's, the `selling` best
    sellers, and the user's own items. `gain` multiplies an item's sums in its reach, and is 0 for
    one that is not offered.
    """
    indptr, own, weights, liked, goal = history
    starts, linked, weight, liked_weight = links
    popularity, by_popularity, gain = items
    pool, selling = sizes
    n_items, n_channels, n_lists = len(popularity), len(starts), len(indptr) - 1
    width = n_channels * WEIGHTINGS + 1

    room = n_lists * min(pool + selling, n_items) + len(own)
    offsets = np.zeros(n_lists + 1, np.int64)
    chosen, entries = np.empty(room, np.int32), np.empty(room, np.int32)
    reaches, features = np.empty(room, np.float32), np.empty((room, width))
    # Sums are kept by order of arrival, so that they stay in the cache in any catalogue.
    slot_of, found = np.zeros(n_items, np.int32), np.empty(n_items + 2, np.int32)
    sums = np.zeros((n_items + 1, width))
    entry_of, taken = np.full(n_items, -1, np.int32), np.full(n_items, -1, np.int32)
    heap = np.zeros(pool, np.int64)
    rows = 0
    for number in range(n_lists):
        slots = 1
        for entry in range(indptr[number], indptr[number + 1]):
            source = own[entry]
            entry_of[source] = entry
            slow, fast, last = weights[entry, 0], weights[entry, 1], weights[entry, 2]
            for channel in range(n_channels):
                column = np.uint64(channel * WEIGHTINGS)
                adds_liked = liked[entry] and channel == 0 and len(liked_weight) > 0
                first, stop = starts[channel, source], starts[channel, source + 1]
                for link in range(np.uint64(first), np.uint64(stop)):
                    other, added = np.uint32(linked[link]), np.float64(weight[link])
                    is_first = slot_of[other] == 0
                    slot = np.uint32(slots if is_first else slot_of[other])
                    slot_of[other], found[np.uint32(slots)] = slot, other
                    slots += is_first
                    sums[slot, column] += slow * added
                    if adds_liked:
                        sums[slot, np.uint64(width - 1)] += slow * liked_weight[link]
                    if fast:
                        sums[slot, column + np.uint64(1)] += fast * added
                        sums[slot, column + np.uint64(2)] += last * added

        # Links only add, so an item beyond the most popular needs one to get in.
        heap[:] = 0
        floor, offered = offer(heap, 0), 0
        for item in by_popularity:
            if offered == pool:
                break
            if entry_of[item] < 0 or not goal[entry_of[item]]:
                offered += 1
                if slot_of[item] == 0:
                    floor = offer(heap, pack(popularity[item], item))
        for place in range(1, slots):
            item = found[place]
            reach = _reach(sums[place], popularity[item], gain[item])
            if reach >= floor and gain[item] and (entry_of[item] < 0 or not goal[entry_of[item]]):
                floor = offer(heap, pack(reach, item))

        n_own = indptr[number + 1] - indptr[number]
        for place in range(pool + min(selling, len(by_popularity)) + n_own):
            if place < pool:
                item = np.int32(~heap[place])
            elif place < pool + n_own:
                item = own[indptr[number] + place - pool]
            else:
                item = by_popularity[place - pool - n_own]
            if item < 0 or taken[item] == number or gain[item] == 0:
                continue
            if entry_of[item] >= 0 and goal[entry_of[item]] and not with_own:
                continue
            taken[item], chosen[rows], entries[rows] = number, item, entry_of[item]
            for lane in range(width):
                features[rows, lane] = sums[slot_of[item], lane]
            reaches[rows] = _reach(features[rows], popularity[item], gain[item])
            rows += 1
        offsets[number + 1] = rows

        for place in range(1, slots):
            slot_of[found[place]] = 0
        sums[:slots] = 0
        for entry in range(indptr[number], indptr[number + 1]):
            entry_of[own[entry]] = -1
    return offsets, chosen[:rows], entries[:rows], reaches[:rows], features[:rows]


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _reach(sums: Doubles, popularity: float, gain: float) -> np.float32:
    total = 0.0
    for column in range(len(sums)):
        total += sums[column]
    return np.float32(popularity + gain * max(total, 0.0))
