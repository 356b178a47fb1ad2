"""Numbering whole-number ids through a table, which starts at the id `low`."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Flags, Ints, Longs


@njit(cache=True, nogil=True)
def mark(ids: Longs, low: int, present: Flags) -> None:
    for entry in range(len(ids)):
        present[np.uint64(ids[entry] - low)] = True


@njit(cache=True, nogil=True)
def look_up(ids: Longs, low: int, table: Ints) -> Ints:
    places = np.empty(len(ids), np.int32)
    for entry in range(len(ids)):
        places[entry] = table[np.uint64(ids[entry] - low)]
    return places
