"""Keeping the best few of many scored items.

A key is one integer that sorts by score, then by lower item number. Scores are above 0, where the
bits of a float32 sort as the number does. The key 0 means "none", and unpacks to item -1.
"""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Ints, Longs, Neighbours

_LEAST_SCORE = 1 << 23  # the bits of the smallest normal float32


def unpack(keys: Longs) -> Neighbours:
    return Neighbours((~keys).astype(np.int32), (keys >> 32).astype(np.int32).view(np.float32))


@njit(cache=True, nogil=True)
def pack(score: float | np.float32, item: int) -> int:
    return (int(np.float32(score).view(np.int32)) << 32) | (0xFFFFFFFF - item)


@njit(cache=True, nogil=True)
def offer(heap: Longs, key: int) -> np.float32:
    """Keep the key if it is among the best. Gives the least score that can get in after it."""
    if key > heap[0]:
        replace_smallest(heap, len(heap), key)
    return np.int32(max(heap[0] >> 32, _LEAST_SCORE)).view(np.float32)


@njit(cache=True, nogil=True)
def sort_heap(heap: Longs) -> None:
    """Largest first."""
    for size in range(len(heap) - 1, 0, -1):
        smallest = heap[0]
        replace_smallest(heap, size, heap[size])
        heap[size] = smallest


@njit(cache=True, nogil=True)
def replace_smallest(heap: Longs, size: int, key: int) -> None:
    """Put `key` in place of the root of a heap of `size` keys whose root is the smallest."""
    at, child = 0, 1
    while child < size:
        child += heap[np.uint64(min(child + 1, size - 1))] < heap[np.uint64(child)]
        if heap[np.uint64(child)] >= key:
            break
        heap[np.uint64(at)] = heap[np.uint64(child)]
        at, child = child, 2 * child + 1
    heap[np.uint64(at)] = key


@njit(cache=True, nogil=True)
def reached(rows: Ints, indptr: Longs, columns: Ints, found: Ints) -> int:
    """List the columns of `rows` in `found`, repeats included, and count them.

    If they would fill it, list every column once instead, which is then the shorter walk.
    """
    entries = 0
    for row in rows:
        entries += indptr[row + 1] - indptr[row]
    if entries >= len(found):
        for column in range(len(found)):
            found[column] = column
        return len(found)
    entries = 0
    for row in rows:
        for entry in range(indptr[row], indptr[row + 1]):
            found[entries] = columns[entry]
            entries += 1
    return entries
