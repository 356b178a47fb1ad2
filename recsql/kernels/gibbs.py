"""Gibbs updates of one side's vectors, given the other side's.

Rows are worked on in groups that fill 16 lanes: from 16 short rows with a lane each, to one long
row with a run of all 16. A row's result does not depend on the rows it is grouped with.
"""

from typing import Any

import numpy as np
from numba import njit

from recsql.kernels.arrays import Floats, Ints, Longs
from recsql.kernels.simd import (
    CACHED_FLOATS,
    WIDTH,
    clip,
    load,
    prefetch,
    root,
    run_totals,
    spread,
    store,
    transpose_tile,
    uniform,
)
from recsql.kernels.sparse import mix

ENTRIES_PER_LANE = 16


@njit(cache=True, nogil=True, error_model="numpy")
def redraw_rows(
    columns: Ints,
    levels: Floats,
    firsts: Longs,
    counts: Longs,
    order: Longs,
    rows: Floats,
    centres: Floats,
    scales: Floats,
    key: int,
    vectors: Floats,
    offsets: Floats,
    column_scales: Floats,
    edges: Floats,
    relaxation: float,
) -> tuple[Floats, Floats, Floats]:
    """Redraw each row x, whose prior is N(centre, I), one coordinate at a time.

    A row has `counts` entries from `firsts`, and `order` lists the rows from shortest to longest.
    An entry at level l in column c says that edges[l] < z < edges[l + 1], where

        z = offsets[c] + (x · vectors[c] + N(0, 1) / the row's scale) / column_scales[c]

    `vectors` has a multiple of 16 columns, and ends with a row of zeros. Returns the draws, the
    conditional means they were drawn around, and each row's sum of (noise × column scale)².
    """
    n_rows, size = rows.shape
    draws, means, errors = np.empty_like(rows), np.empty_like(rows), np.empty_like(scales)
    room = max(counts[order[-1]] if n_rows else 0, ENTRIES_PER_LANE * WIDTH) + WIDTH
    design, noise = _aligned(size * room), _aligned(room)
    state, centre = _aligned(size * WIDTH), _aligned(size * WIDTH)
    scale, low, high = _aligned(WIDTH), _aligned(WIDTH), _aligned(WIDTH)
    starts, places = np.empty(WIDTH, np.int64), np.empty(WIDTH, np.int64)
    ends = np.empty(WIDTH, np.int64)
    row_keys, entry_keys = np.empty(WIDTH, np.uint32), np.empty(WIDTH, np.uint32)
    is_large = vectors.size > CACHED_FLOATS

    stop = 0
    while stop < n_rows:
        first = stop
        stop, run = _next_group(counts, order, first)
        span = (counts[order[stop - 1]] + run - 1) // run * WIDTH
        for lane in range(WIDTH):
            row = order[min(first + lane // run, stop - 1)]
            starts[lane], scale[lane] = row * size, scales[row]
            places[lane], ends[lane] = firsts[row] + lane % run, firsts[row] + counts[row]
            bits = mix(np.uint64(key + row))
            row_keys[lane], entry_keys[lane] = bits, mix(bits + np.uint64(lane % run))
        for k in range(0, size, WIDTH):
            transpose_tile(rows, starts, k, state, k * WIDTH, WIDTH)
            transpose_tile(centres, starts, k, centre, k * WIDTH, WIDTH)
        sharpness = load(scale, 0)

        # Gather the columns' vectors, a coordinate to a line, and draw each entry's noise.
        for tile in range(0, span, WIDTH):
            for lane in range(WIDTH):
                place = places[lane] + tile // WIDTH * run
                if place < ends[lane]:
                    column = np.uint32(columns[np.uint64(place)])
                    level = np.uint32(levels[np.uint64(place)])
                    starts[lane] = column * size
                    low[lane] = (edges[level] - offsets[column]) * column_scales[column]
                    high[lane] = (edges[level + 1] - offsets[column]) * column_scales[column]
                    if is_large and place + WIDTH < ends[lane]:
                        ahead = columns[np.uint64(place + WIDTH)] * size
                        for k in range(0, size, WIDTH):
                            prefetch(vectors, ahead + k)
                else:
                    starts[lane], low[lane], high[lane] = vectors.size - size, 0, 0
            for k in range(0, size, WIDTH):
                transpose_tile(vectors, starts, k, design, k * span + tile, span)
            even = odd = spread(0.0)
            for k in range(0, size, 2):
                even = even + load(design, k * span + tile) * load(state, k * WIDTH)
                odd = odd + load(design, (k + 1) * span + tile) * load(state, (k + 1) * WIDTH)
            below = (load(low, 0) - (even + odd)) * sharpness
            above = (load(high, 0) - (even + odd)) * sharpness
            store(noise, tile, truncated_normal(below, above, uniform(entry_keys, tile)))

        squares = _redraw_coordinates(
            design, noise, span, run, state, centre, size, sharpness, row_keys, relaxation
        )
        store(low, 0, squares / (sharpness * sharpness))
        for member in range(stop - first):
            row, lane = order[first + member], member * run
            errors[row] = low[lane]
            for k in range(size):
                at = np.uint64(k * WIDTH + lane)
                draws[row, k], means[row, k] = state[at], centre[at]
    return draws, means, errors


@njit(cache=True, nogil=True)
def _next_group(counts: Longs, order: Longs, first: int) -> tuple[int, int]:
    """Where the group that starts at `order[first]` stops, and the lanes that each row gets."""
    run = 1
    while run < WIDTH and counts[order[first]] > run * ENTRIES_PER_LANE:
        run *= 2
    stop, limit = first + 1, min(len(order), first + WIDTH // run)
    while stop < limit and counts[order[stop]] <= run * ENTRIES_PER_LANE:
        stop += 1
    return stop, run


@njit(cache=True, nogil=True)
def _redraw_coordinates(
    design: Floats,
    noise: Floats,
    span: int,
    run: int,
    state: Floats,
    centre: Floats,
    size: int,
    sharpness: Any,
    keys: Any,
    relaxation: float,
) -> Any:
    """Leave the draws in `state` and their means in `centre`; return the noise's sum of squares.

    With Adler's over-relaxation a, a coordinate x whose conditional is N(m, s²) moves to
    m + a·(m − x) + √(1 − a²)·s·e. Here e is a sum of three uniforms, of mean 0 and variance 1.
    """
    fresh = np.sqrt(1 - relaxation * relaxation)
    change, previous = spread(0.0), 0
    for k in range(size):
        slope = curvature = spread(0.0)
        for tile in range(0, span, WIDTH):
            left = load(noise, tile) - change * load(design, previous + tile)
            store(noise, tile, left)
            along = load(design, k * span + tile)
            slope, curvature = slope + along * left, curvature + along * along
        variance = 1 / (1 + sharpness * sharpness * run_totals(curvature, run))
        old = load(state, k * WIDTH)
        step = (sharpness * run_totals(slope, run) + (load(centre, k * WIDTH) - old)) * variance
        three = uniform(keys, 3 * k) + uniform(keys, 3 * k + 1) + uniform(keys, 3 * k + 2)
        move = (1 + relaxation) * step + fresh * root(variance) * (2 * three - 3)
        store(state, k * WIDTH, old + move)
        store(centre, k * WIDTH, old + step)
        change, previous = sharpness * move, k * span
    squares = spread(0.0)
    for tile in range(0, span, WIDTH):
        left = load(noise, tile) - change * load(design, previous + tile)
        squares = squares + left * left
    return run_totals(squares, run)


@njit(cache=True, nogil=True)
def truncated_normal(low: Any, high: Any, share: Any) -> Any:
    """The quantile at `share` of the standard normal cut to [low, high], in each lane.

    Φ⁻¹(p) is a polynomial fitted in ⁸√p − ⁸√(1 − p), which needs no logarithm.
    """
    start = _normal_below(low)
    p = clip(start + share * (_normal_below(high) - start), spread(0.0), spread(1.0))
    t = root(root(root(p))) - root(root(root(1 - p)))
    return clip(t * (5.453287 + t * t * (1.361185 * t * t - 0.872196)), low, high)


@njit(cache=True, nogil=True)
def _normal_below(x: Any) -> Any:
    """Φ(x) within 0.0006: the odds against are ((1 − y) / (1 + y))³², for a fitted cubic y."""
    x = clip(x, spread(-4.5), spread(4.5))
    y = x * (0.025028 + 0.00105866 * x * x)
    odds = (1 - y) / (1 + y)
    for _ in range(5):
        odds = odds * odds
    return 1 / (1 + odds)


@njit(cache=True, nogil=True)
def _aligned(size: int) -> Floats:
    """Scratch space that starts on a cache line."""
    space = np.empty(size + WIDTH, np.float32)
    return space[-np.int64(space.ctypes.data) // 4 % WIDTH :]
