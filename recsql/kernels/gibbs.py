"""Gibbs updates of one side's vectors, given the other side's."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numba import njit

from recsql.arrays import Floats, Ints, Longs
from recsql.kernels.lanes import WIDTH, add_product, load, spread, store, total, transpose_tile
from recsql.kernels.sparse import mix

# Tables of the normal distribution: a look-up is many times faster than erf or its inverse.
_POINTS = 4096
_REACH = 4.0
_QUANTILE = np.float32([NormalDist().inv_cdf((k + 0.5) / _POINTS) for k in range(_POINTS)])
_PLACE = np.searchsorted(_QUANTILE[:-1], np.linspace(-_REACH, _REACH, _POINTS)).astype(np.float32)


class Design(NamedTuple):
    """What the columns contribute. Entry (row, c) is a noisy offset[c] + row · vectors[c] / scale[c],
    whose noise has the deviation 1 / (the row's scale × scale[c]).

    `vectors` has a multiple of 16 columns.
    """

    vectors: Floats
    offset: Floats
    scale: Floats


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "nnan", "nsz"})
def sample_rows(
    indptr: Longs,
    columns: Ints,
    levels: Floats,
    rows: Floats,
    prior: Floats,
    scales: Floats,
    vectors: Floats,
    offset: Floats,
    column_scales: Floats,
    lower: Floats,
    upper: Floats,
    relax: float,
    key: int,
) -> tuple[Floats, Floats, Floats]:
    """Redraw each row, whose prior is N(prior, I), one coordinate at a time.

    Returns the draws, the conditional means they were drawn around, and each row's squared error.
    """
    n_rows, size = rows.shape
    longest = 0
    for row in range(n_rows):
        longest = max(longest, indptr[row + 1] - indptr[row])
    longest += 2 * WIDTH
    design = _aligned(size * longest)
    residual = _aligned(longest)
    starts = np.zeros(WIDTH, np.int64)
    draws, means = np.empty_like(rows), np.empty_like(rows)
    errors = np.empty(n_rows, np.float32)
    pull, fresh = np.float32(relax), np.float32(np.sqrt(1 - relax * relax))
    blank = len(offset) * size

    for row in range(n_rows):
        first, count = indptr[row], indptr[row + 1] - indptr[row]
        span = (count + WIDTH - 1) // WIDTH * WIDTH
        stream = mix(np.uint64(key + row))
        scale = scales[row]
        for tile in range(0, span, WIDTH):
            for lane in range(WIDTH):
                inside = tile + lane < count
                starts[lane] = columns[np.uint64(first + tile + lane)] * size if inside else blank
            for k in range(0, size, WIDTH):
                transpose_tile(vectors, starts, k, design, k * span + tile, span)
            even, odd = spread(0.0), spread(0.0)
            for k in range(0, size, 2):
                at = k * span + tile
                even = add_product(even, load(design, at), spread(rows[row, np.uint64(k)]))
                odd = add_product(odd, load(design, at + span), spread(rows[row, np.uint64(k + 1)]))
            store(residual, tile, add_product(even, odd, spread(1.0)))

        for entry in range(count):
            place = np.uint64(first + entry)
            column, level = np.uint32(columns[place]), np.uint32(levels[place])
            weight = column_scales[column]
            score = residual[np.uint64(entry)] + weight * offset[column]
            low, high = weight * lower[level] - score, weight * upper[level] - score
            bits = mix(stream + np.uint64(entry))
            residual[np.uint64(entry)] = _truncated_normal(scale * low, scale * high, bits)

        change, previous = spread(0.0), 0
        for k in range(size):
            slope, curvature = spread(0.0), spread(0.0)
            for tile in range(0, span, WIDTH):
                left = add_product(load(residual, tile), change, load(design, previous + tile))
                store(residual, tile, left)
                along = load(design, k * span + tile)
                slope = add_product(slope, along, left)
                curvature = add_product(curvature, along, along)
            variance = np.float32(1) / (np.float32(1) + scale * scale * total(curvature))
            old = rows[row, k]
            step = (scale * total(slope) + prior[row, k] - old) * variance
            normal = _QUANTILE[mix(stream - np.uint64(k + 1)) % np.uint64(_POINTS)]
            move = step + pull * step + fresh * np.sqrt(variance) * normal
            means[row, k], draws[row, k] = old + step, old + move
            change, previous = spread(-scale * move), k * span

        squares = spread(0.0)
        for tile in range(0, span, WIDTH):
            left = add_product(load(residual, tile), change, load(design, previous + tile))
            squares = add_product(squares, left, left)
        errors[row] = total(squares) / (scale * scale)
    return draws, means, errors


@njit(cache=True, nogil=True, inline="always")
def _truncated_normal(low: np.float32, high: np.float32, bits: np.uint64) -> np.float32:
    """A standard normal between `low` and `high`, by inverting its distribution function."""
    start, stop = _place(low), _place(high)
    uniform = np.float32(np.int32(bits >> np.uint64(40))) * np.float32(2.0**-24)
    return min(max(_QUANTILE[np.uint32(start + uniform * (stop - start))], low), high)


@njit(cache=True, nogil=True, inline="always")
def _place(x: np.float32) -> np.float32:
    point = x * np.float32((_POINTS - 1) / (2 * _REACH)) + np.float32(_POINTS / 2)
    return _PLACE[np.uint32(min(max(np.float32(0), point), np.float32(_POINTS - 1)))]


@njit(cache=True, nogil=True)
def _aligned(size: int) -> Floats:
    """Scratch space that starts on a cache line."""
    space = np.empty(size + WIDTH, np.float32)
    return space[-np.int64(space.ctypes.data) // 4 % WIDTH :]
