"""The coupled similarity of attribute values, as sql/macros/coupling defines it."""

from typing import NamedTuple

import numpy as np
from numba import njit

from recsql.kernels.arrays import Floats, Ints, Longs
from recsql.kernels.sparse import group_rows


class Contexts(NamedTuple):
    """For each value x, P(w | x) / (attributes − 1) over the values w of the other attributes."""

    indptr: Longs
    values: Ints
    shares: Floats
    rarity: Floats  # 1 / the number of objects that hold x
    first: Ints  # the first value of x's attribute
    stop: Ints  # and the end of its values


@njit(cache=True, nogil=True, inline="always")
def intra(rarity: Floats, x: np.int64, y: np.int64) -> float:
    """ab / (a + b + ab), for values held by a and b objects."""
    return 1.0 / (1.0 + rarity[x] + rarity[y])


@njit(cache=True, nogil=True)
def inter(indptr: Longs, values: Ints, shares: Floats, x: np.int64, y: np.int64) -> float:
    """Σ_w min(P(w | x), P(w | y)), averaged over the other attributes; 1 if x is y."""
    if x == y:
        return 1.0
    if indptr[x + 1] - indptr[x] > indptr[y + 1] - indptr[y]:
        x, y = y, x
    total = 0.0
    low, stop = indptr[y], indptr[y + 1]
    for entry in range(indptr[x], indptr[x + 1]):
        # Galloping, because a country's context is thousands of times longer than a village's.
        wanted, step = values[entry], 1
        while low + step < stop and values[low + step] <= wanted:
            low += step
            step *= 2
        while step > 1:
            step //= 2
            if low + step < stop and values[low + step] <= wanted:
                low += step
        if values[low] == wanted:
            total += min(shares[entry], shares[low])
    return total


@njit(cache=True, nogil=True)
def set_weights(contexts: Contexts, indptr: Longs, values: Ints) -> Floats:
    """For each entry, 1 / √(Σ inter(x, y)) over the values x, y of its object and attribute."""
    weights = np.empty(len(values), np.float32)
    for row in range(len(indptr) - 1):
        start = indptr[row]
        while start < indptr[row + 1]:
            stop, total = start, 0.0
            while stop < indptr[row + 1] and values[stop] < contexts.stop[values[start]]:
                total += 1.0
                for earlier in range(start, stop):
                    x, y = np.int64(values[earlier]), np.int64(values[stop])
                    total += 2 * inter(contexts.indptr, contexts.values, contexts.shares, x, y)
                stop += 1
            for entry in range(start, stop):
                weights[entry] = total**-0.5
            start = stop
    return weights


@njit(cache=True, nogil=True)
def value_similarities(contexts: Contexts, xs: Longs, ys: Longs) -> Floats:
    """intra · inter of each of `xs` with each of `ys`, all values of one attribute.

    It lists the ys by the values in their contexts, so that only what two contexts share is met.
    """
    indptr, values, shares, rarity = contexts[:4]
    entries = np.empty((indptr[ys + 1] - indptr[ys]).sum(), np.int64)
    owners, filled = np.empty(len(entries), np.int32), 0
    for column, y in enumerate(ys):
        for entry in range(indptr[y], indptr[y + 1]):
            entries[filled], owners[filled] = entry, column
            filled += 1
    starts, columns, their_shares = group_rows(
        values[entries], owners, shares[entries], len(rarity)
    )
    table = np.empty((len(xs), len(ys)), np.float32)
    overlap = np.zeros(len(ys))
    for row, x in enumerate(xs):
        for entry in range(indptr[x], indptr[x + 1]):
            for at in range(starts[values[entry]], starts[values[entry] + 1]):
                overlap[np.uint32(columns[at])] += min(shares[entry], their_shares[at])
        for column, y in enumerate(ys):
            table[row, column] = intra(rarity, x, y) * (1.0 if x == y else overlap[column])
            overlap[column] = 0
    return table
