"""Pearson correlation of some rows with many others, keeping each row's best.

For one row, the kernel walks its columns and, for every other row in a column, adds to that
row's six sums: n, Σx, Σx², Σy, Σy², Σxy. They fill one cache line and take one vector addition.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

from recsql.kernels.arrays import Doubles, Floats, Ints, Longs, Neighbours, aligned_zeros
from recsql.kernels.best import replace_smallest

LANES = 8
# Summing equal values can leave this much variance per value, relative to their squares.
ROUNDING = 1e-15
# A neighbour is one integer that sorts by weight, then by lower row. This one means "none".
EMPTY = -(2**63)
_WEIGHT_STEPS = 2.0**30
_LAST_ROW = 2**32 - 1


def empty_sums(n_rows: int) -> Doubles:
    """Zeroed sums for `n_rows` rows, aligned so that no row straddles two cache lines."""
    return aligned_zeros((n_rows, LANES), np.float64)


def unpack(heaps: Longs) -> Neighbours:
    """The neighbours that `keep_best` left in `heaps`, best first."""
    keys = np.sort(heaps, axis=1)[:, ::-1]
    index = (~keys).astype(np.int32)
    weight = (keys >> 32).astype(np.float32) / np.float32(_WEIGHT_STEPS)
    weight[index < 0] = 0
    return Neighbours(index, weight)


@intrinsic
def _add_pair(typing_context: Any, sums: Any, other: Any, x: Any, y: Any) -> Any:
    """`sums[other] += (1, x, x², y, y², xy)`. numba does not vectorise this by itself."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, row, x, y = arguments
        vector_type = ir.VectorType(ir.DoubleType(), LANES)
        zero, one = ir.DoubleType()(0), ir.DoubleType()(1)

        def vector(*lanes: Any) -> Any:
            built = vector_type([zero] * LANES)
            for lane, value in enumerate(lanes):
                built = builder.insert_element(built, value, ir.IntType(32)(lane))
            return built

        def times_y_plus(factor: Any, term: Any) -> Any:
            product = builder.fmul(factor, vector(*[y] * LANES), flags=["contract"])
            return builder.fadd(product, term, flags=["contract"])

        data = context.make_array(signature.args[0])(context, builder, array).data
        place = builder.gep(builder.bitcast(data, vector_type.as_pointer()), [row])
        slope = times_y_plus(
            vector(zero, zero, zero, zero, one), vector(zero, zero, zero, one, zero, x)
        )
        terms = times_y_plus(slope, vector(one, x, builder.fmul(x, x)))
        total = builder.fadd(builder.load(place, typ=vector_type, align=8), terms)
        builder.store(total, place, align=8)

    return types.void(sums, types.int64, types.float64, types.float64), generate


@njit(cache=True, nogil=True, error_model="numpy")
def keep_best(
    rows: tuple[Longs, Ints, Floats],
    transposed: tuple[Longs, Ints, Floats],
    candidates: Ints,
    itself: Ints,
    shrinkage: float,
    centred: bool,
    above: float,
    sums: Doubles,
    heaps: Longs,
) -> None:
    """Offer each row's heap every row of `transposed`, but `itself`, that weighs over `above`.

    `candidates` lists the rows that `transposed` may hold. `sums` comes and is left zeroed.
    """
    indptr, columns, values = rows
    starts, others, other_values = transposed
    met = np.empty(len(candidates) + 1, np.int32)
    keys = np.empty(len(candidates) + 1, np.int64)
    for row in range(len(heaps)):
        first, last = indptr[row], indptr[row + 1]
        if last - first < 2:
            continue
        steps = 0
        for entry in range(first, last):
            start, stop = starts[columns[entry]], starts[columns[entry] + 1]
            x = values[entry]
            for at in range(np.uint64(start), np.uint64(stop)):
                _add_pair(sums, others[at], x, other_values[at])  # type: ignore[call-arg]
            steps += stop - start

        visit = candidates
        if steps < len(candidates):  # walking again is cheaper than looking at every candidate
            visit = met[:steps]
            steps = 0
            for entry in range(first, last):
                for place in range(starts[columns[entry]], starts[columns[entry] + 1]):
                    visit[steps] = others[place]
                    steps += 1
        found = _weigh(sums, visit, itself[row], shrinkage, centred, above, keys)
        heap = heaps[row]
        for key in keys[:found]:
            if key > heap[0]:
                replace_smallest(heap, len(heap), key)


@njit(cache=True, nogil=True, error_model="numpy")
def _weigh(
    sums: Doubles,
    visit: Ints,
    itself: int,
    shrinkage: float,
    centred: bool,
    above: float,
    keys: Longs,
) -> int:
    """Turn the visited rows' sums into keys, zero the sums, and count the keys."""
    found = 0
    for other in visit:
        at = np.uint32(other)
        n, xx, yy, xy = sums[at, 0], sums[at, 2], sums[at, 4], sums[at, 5]
        x, y = (sums[at, 1], sums[at, 3]) if centred else (0.0, 0.0)
        for lane in range(LANES):
            sums[at, lane] = 0.0
        x_spread, y_spread = n * xx - x * x, n * yy - y * y
        weight = n * (n * xy - x * y) / ((n + shrinkage) * np.sqrt(x_spread * y_spread))
        varies = (x_spread > ROUNDING * n * n * xx) & (y_spread > ROUNDING * n * n * yy)
        wanted = (n >= 2) & varies & (weight > above) & (other != itself)
        # Written always and kept by counting, because a branch here would be unpredictable.
        level = np.int64(np.rint((weight if wanted else 0.0) * _WEIGHT_STEPS))
        keys[np.uint64(found)] = (level << 32) | (_LAST_ROW - other)
        found += wanted
    return found
