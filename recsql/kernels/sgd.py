"""Stochastic gradient steps for matrix factorization. Factor tables come from `padded_rows`."""

# mypy reads an intrinsic's typing context as an argument, and numba integers as mismatched.
# mypy: disable-error-code="call-arg, var-annotated, arg-type"

from typing import NamedTuple

import numpy as np
from numba import njit

from recsql.kernels.arrays import Floats, Ints, Longs, aligned_zeros
from recsql.kernels.simd import WIDTH, load, spread, store, total

# A user's ratings are taken this many at a time, so that their dot products overlap in the
# processor instead of each waiting for the step before it.
BATCH = 16

STEP, DECAY, PULL, BIAS_STEP, BIAS_DECAY, BIAS_DRIFT = range(6)


class Rows(NamedTuple):
    """Some users or items, and how a rating with error e moves each of them:

        factors += STEP · e · the other side's factors + DECAY · factors + PULL · anchor
        bias += BIAS_STEP · e + BIAS_DECAY · bias + BIAS_DRIFT

    The capitals are the columns of `rates`. Without coupling, `anchor` has no rows.
    """

    factors: Floats
    bias: Floats
    rates: Floats
    anchor: Floats


def padded_rows(n_rows: int, width: int) -> Floats:
    """Zeros, `width` rounded up to whole vectors, with each row starting on a cache line."""
    return aligned_zeros((n_rows, width + -width % WIDTH), np.float32)


@njit(cache=True, nogil=True)
def column_range(
    indptr: Longs, columns: Ints, values: Floats, start: int, stop: int
) -> tuple[Longs, Ints, Floats]:
    """The entries in columns `start` to `stop`, with columns numbered from `start`."""
    n_rows = len(indptr) - 1
    firsts = np.empty(n_rows, np.int64)
    kept = np.zeros(n_rows + 1, np.int64)
    for row in range(n_rows):
        firsts[row] = _first_from(columns, indptr[row], indptr[row + 1], start)
        last = _first_from(columns, firsts[row], indptr[row + 1], stop)
        kept[row + 1] = kept[row] + last - firsts[row]
    kept_columns = np.empty(kept[n_rows], np.int32)
    kept_values = np.empty(kept[n_rows], np.float32)
    for row in range(n_rows):
        shift = firsts[row] - kept[row]
        for place in range(kept[row], kept[row + 1]):
            kept_columns[np.uint64(place)] = columns[np.uint64(place + shift)] - start
            kept_values[np.uint64(place)] = values[np.uint64(place + shift)]
    return kept, kept_columns, kept_values


@njit(cache=True, nogil=True)
def _first_from(columns: Ints, low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if columns[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@njit(cache=True, nogil=True, inline="always")
def _dot(p: Floats, user: int, q: Floats, item: int, width: int) -> np.float32:
    products = spread(0)
    for lane in range(0, width, WIDTH):
        taste, traits = load(p, user * width + lane), load(q, item * width + lane)
        products = products + taste * traits
    return total(products)


@njit(cache=True, nogil=True, fastmath={"contract"})
def descend(
    indptr: Longs, columns: Ints, ratings: Floats, users: Rows, items: Rows, start: float
) -> float:
    """Step once for each rating, in place, and return the sum of the squared errors met.

    The users take turns, beginning a share `start` of the way through them.
    """
    p, user_bias, user_rates, user_anchor = users
    q, item_bias, item_rates, item_anchor = items
    n_users, width = p.shape
    places = np.empty(BATCH, np.int64)
    batch = np.empty((BATCH, 4), np.float32)
    squares = 0.0
    user = int(start * n_users)
    for _ in range(n_users):
        user = user + 1 if user + 1 < n_users else 0
        for first in range(indptr[user], indptr[user + 1], BATCH):
            size = min(BATCH, indptr[user + 1] - first)
            own_bias, errors = user_bias[user], np.float32(0)
            for at in range(size):
                item = np.uint32(columns[np.uint64(first + at)])
                bias = item_bias[item]
                error = ratings[np.uint64(first + at)] - own_bias - bias
                error -= _dot(p, user, q, item, width)
                errors += error
                squares += error * error
                bias += item_rates[item, BIAS_DECAY] * bias + item_rates[item, BIAS_DRIFT]
                item_bias[item] = bias + item_rates[item, BIAS_STEP] * error
                places[at] = item * width
                batch[at, 0] = error
                batch[at, 1] = error * item_rates[item, STEP]
                batch[at, 2] = item_rates[item, DECAY]
                batch[at, 3] = item_rates[item, PULL]

            count = np.float32(size)
            held = user_rates[user, BIAS_DECAY] * own_bias + user_rates[user, BIAS_DRIFT]
            user_bias[user] += count * held + user_rates[user, BIAS_STEP] * errors
            for lane in range(0, width, WIDTH):
                taste, push = load(p, user * width + lane), spread(0)
                for at in range(size):
                    place = places[at] + lane
                    traits = load(q, place)
                    push = push + batch[at, 0] * traits
                    traits = traits + batch[at, 2] * traits + batch[at, 1] * taste
                    if len(item_anchor):
                        traits = traits + batch[at, 3] * load(item_anchor, place)
                    store(q, place, traits)
                taste = taste + count * user_rates[user, DECAY] * taste
                taste = taste + user_rates[user, STEP] * push
                if len(user_anchor):
                    pull = count * user_rates[user, PULL]
                    taste = taste + pull * load(user_anchor, user * width + lane)
                store(p, user * width + lane, taste)
    return squares


@njit(cache=True, nogil=True)
def squared_error(
    users: Ints,
    items: Ints,
    ratings: Floats,
    p: Floats,
    user_bias: Floats,
    q: Floats,
    item_bias: Floats,
    offset: float,
    unit: float,
    low: float,
    high: float,
) -> float:
    """Σ (rating − (offset + unit · (biases + p·q), held between low and high))²."""
    squares = 0.0
    for pair in range(len(users)):
        user, item = np.uint32(users[pair]), np.uint32(items[pair])
        estimate = user_bias[user] + item_bias[item] + _dot(p, user, q, item, p.shape[1])
        squares += (ratings[pair] - min(max(offset + unit * estimate, low), high)) ** 2
    return squares


@njit(cache=True, nogil=True)
def weighted_sums(
    rows: Ints,
    indptr: Longs,
    columns: Ints,
    weights: Floats,
    factors: Floats,
    bias: Floats,
    factor_sums: Floats,
    bias_sums: Floats,
) -> None:
    """Fill the given rows of a sparse matrix's products with `factors` and with `bias`."""
    width = factors.shape[1]
    for row in rows:
        start, stop = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
        bias_sum = np.float32(0)
        for entry in range(start, stop):
            bias_sum += weights[entry] * bias[np.uint32(columns[entry])]
        bias_sums[row] = bias_sum
        for lane in range(0, width, WIDTH):
            sums = spread(0)
            for entry in range(start, stop):
                other = load(factors, columns[entry] * width + lane)
                sums = sums + weights[entry] * other
            store(factor_sums, row * width + lane, sums)
