"""How much users' picks, and their likes, overlap between items."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Flags, Floats, Ints, Longs
from recsql.kernels.best import offer, pack, reached, sort_heap


@njit(cache=True, nogil=True, error_model="numpy")
def count_overlaps(
    first: int,
    raters: tuple[Longs, Ints, Flags],
    histories: tuple[Longs, Ints, Flags],
    user_weight: Floats,
    inverse_norm: Floats,
    head: Ints,
    head_row: Ints,
    dense: Floats,
    kept: tuple[Longs, Longs, Floats],
) -> None:
    """Overlap the items from `first` with all items, through their raters' `histories`.

    An item whose `head_row` is not -1 puts its overlaps with the `head` items in that row of
    `dense`. Each item fills its places in `kept`: the keys of its most similar items, best
    first, and their overlaps. Index 0 of `dense` and of the overlaps is picks, and 1 is likes.
    """
    indptr, users, user_liked = raters
    starts, items, item_liked = histories
    places, best, overlaps = kept
    n_items = len(inverse_norm)
    # Column 1 takes the users who liked both items and column 0 the rest: one addition a step.
    sums = np.zeros((n_items, 2), np.float32)
    totals = np.zeros((n_items, 2), np.float32)
    found = np.empty(n_items, np.int32)
    for row in range(len(indptr) - 1):
        if indptr[row] == indptr[row + 1]:
            continue
        for entry in range(indptr[row], indptr[row + 1]):
            user = users[entry]
            weight, liked = user_weight[user], user_liked[entry]
            for at in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
                sums[np.uint32(items[at]), np.uint8(liked & item_liked[at])] += weight
        if head_row[row] >= 0:
            for column in range(len(head)):
                both = sums[head[column], 1]
                dense[0, head_row[row], column] = sums[head[column], 0] + both
                dense[1, head_row[row], column] = both
        sums[first + row, 0] = sums[first + row, 1] = 0

        heap = best[places[row] : places[row + 1]]
        floor, own_norm = offer(heap, 0), inverse_norm[first + row]
        for step in range(reached(users[indptr[row] : indptr[row + 1]], starts, items, found)):
            other = np.uint32(found[step])
            picks, likes = sums[other, 0] + sums[other, 1], sums[other, 1]
            sums[other, 0] = sums[other, 1] = 0
            cosine = (picks + likes) * own_norm * inverse_norm[other]
            if cosine >= floor:
                totals[other, 0], totals[other, 1] = picks, likes
                floor = offer(heap, pack(cosine, found[step]))
        sort_heap(heap)
        for place in range(len(heap)):
            if heap[place]:
                item, at = np.int32(~heap[place]), places[row] + place
                overlaps[0, at], overlaps[1, at] = totals[item, 0], totals[item, 1]
