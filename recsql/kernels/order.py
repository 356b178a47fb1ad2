"""The network of the learned order, and each list's best rows by it."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Doubles, Flags, Floats, Ints, Longs
from recsql.kernels.best import offer, pack, sort_heap

MOST_LOGIT = 60.0


@njit(cache=True, nogil=True, fastmath={"contract", "reassoc"})
def best_rows(
    rows: tuple[Longs, Ints, Ints, Floats, Doubles],
    features: tuple[Doubles, Doubles, Floats],
    is_new: Flags,
    network: tuple[Doubles, Doubles],
    size: int,
) -> Longs:
    """The keys of each list's `size` most relevant rows, best first.

    `rows` are those of `gather`. A row's features are its sums through asinh, and the `features` of
    its entry in the history, its list and its item. The network's weights are features × units.
    """
    offsets, items, entries, reach, sums = rows
    own, users, traits = features
    weights, output = network
    own_at = sums.shape[1]
    user_at = own_at + own.shape[1]
    item_at = user_at + users.shape[1]
    best = np.zeros((len(users), size), np.int64)
    base, units = np.empty(len(output)), np.empty(len(output))
    for number in range(len(users)):
        for unit in range(len(base)):
            base[unit] = weights[-1, unit]
            for column in range(users.shape[1]):
                base[unit] += users[number, column] * weights[user_at + column, unit]
        for row in range(offsets[number], offsets[number + 1]):
            item, entry, logit = items[row], entries[row], 0.0
            for unit in range(len(base)):
                units[unit] = base[unit]
            for column in range(len(weights) - 1):
                if column < own_at:
                    value = np.arcsinh(sums[row, column]) if sums[row, column] else 0.0
                elif column < user_at:
                    value = own[entry, column - own_at] if entry >= 0 else 0.0
                else:
                    value = traits[item, column - item_at] if column >= item_at else 0.0
                if value:  # most are 0
                    for unit in range(len(base)):
                        units[unit] += value * weights[column, unit]
            for unit in range(len(base)):
                logit += output[unit] * max(units[unit], 0.0)
            relevance = np.float32(np.exp(min(max(logit, -MOST_LOGIT), MOST_LOGIT)))
            offer(best[number], pack(reach[row] if is_new[item] else relevance, item))
        sort_heap(best[number])
    return best
