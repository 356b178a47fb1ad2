"""The array types that stages and kernels pass to each other."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Flags = NDArray[np.bool_]

Side = Literal["user", "item"]

CACHE_LINE = 64


def aligned_zeros(shape: int | tuple[int, ...], kind: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, so that rows of whole lines straddle no others."""
    size = int(np.prod(shape)) * np.dtype(kind).itemsize
    space = np.zeros(size + CACHE_LINE, np.uint8)
    start = -space.ctypes.data % CACHE_LINE
    return space[start : start + size].view(kind).reshape(shape)


class Shard(NamedTuple):
    """Consecutive rows of a sparse matrix, from row `first`. Columns ascend within a row."""

    first: int
    indptr: Longs
    columns: Ints
    values: Floats

    @property
    def n_rows(self) -> int:
        return len(self.indptr) - 1

    def rows(self) -> Ints:
        """The row number of each entry."""
        numbers = np.arange(self.first, self.first + self.n_rows, dtype=np.int32)
        return np.repeat(numbers, np.diff(self.indptr))

    def keep(self, wanted: Flags) -> Shard:
        """The same rows with only the wanted entries."""
        kept = np.flatnonzero(wanted)
        indptr = np.searchsorted(kept, self.indptr)
        return Shard(self.first, indptr, self.columns[kept], self.values[kept])

    def slice(self, start: int, stop: int) -> Shard:
        """Rows `start` to `stop` of this shard, sharing its memory."""
        low, high = self.indptr[start], self.indptr[stop]
        indptr = self.indptr[start : stop + 1] - low
        return Shard(self.first + start, indptr, self.columns[low:high], self.values[low:high])


class Triples(NamedTuple):
    """Ratings as three columns."""

    users: Ints
    items: Ints
    values: Floats


class Neighbours(NamedTuple):
    """Each row's neighbours, best first, as two rows × k arrays. Unused places hold -1 and 0."""

    index: Ints  # type: ignore[assignment]
    weight: Floats


def joined(parts: Iterable[Sequence[NDArray[Any]]]) -> list[NDArray[Any]]:
    """From each shard's arrays, each of those arrays over all shards."""
    return [np.concatenate(pieces) for pieces in zip(*parts, strict=True)]
