"""Building and transposing compressed sparse rows by counting sort."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Flags, Floats, Ints, Longs


@njit(cache=True, nogil=True)
def group_rows(
    rows: Ints, columns: Ints, values: Floats, n_rows: int
) -> tuple[Longs, Ints, Floats]:
    """Entries grouped by row, keeping their order within each row."""
    indptr = np.zeros(n_rows + 1, np.int64)
    for row in rows:
        indptr[row + 1] += 1
    for row in range(n_rows):
        indptr[row + 1] += indptr[row]
    place = indptr.copy()
    grouped_columns = np.empty_like(columns)
    grouped_values = np.empty_like(values)
    for entry in range(len(rows)):
        at = place[rows[entry]]
        grouped_columns[at] = columns[entry]
        grouped_values[at] = values[entry]
        place[rows[entry]] = at + 1
    return indptr, grouped_columns, grouped_values


@njit(cache=True, nogil=True)
def has_repeats(indptr: Longs, columns: Ints) -> bool:
    """Whether any row, its columns sorted, holds a column twice."""
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row] + 1, indptr[row + 1]):
            if columns[entry] == columns[entry - 1]:
                return True
    return False


@njit(cache=True, nogil=True, inline="always")
def mix(key: np.uint64) -> np.uint64:
    """The SplitMix64 step: a well-spread 64-bit number for any key."""
    key += np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return key ^ (key >> np.uint64(31))


@njit(cache=True, nogil=True)
def drawn(users: Ints, items: Ints, share: float, seed: int) -> Flags:
    """A random `share` of the pairs. A pair's draw depends on the pair and the seed alone."""
    salt = mix(np.uint64(seed))
    chosen = np.empty(len(users), np.bool_)
    for entry in range(len(users)):
        key = (np.uint64(users[entry]) << np.uint64(32)) | np.uint64(items[entry])
        chosen[entry] = (mix(key ^ salt) >> np.uint64(11)) < share * 2.0**53
    return chosen
