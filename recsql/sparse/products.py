"""Each row's strongest partners by a sparse product, without a table of all pairs."""

from typing import NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Floats, Ints, Longs, Shard, joined
from recsql.kernels.best import unpack
from recsql.kernels.products import keep_best_products
from recsql.sparse.matrix import Matrix


class Window(NamedTuple):
    """Column c also meets the columns c + shift of its run, nearest shift first, with a weight."""

    shifts: Ints
    weights: Floats
    run_of: Ints


SAME_COLUMN = Window(np.zeros(1, np.int32), np.ones(1, np.float32), np.zeros(0, np.int32))


def best_products(
    matrix: Matrix,
    others: Shard,
    k: int | Longs,
    scale: Floats | Doubles | None = None,
    window: Window = SAME_COLUMN,
) -> Shard:
    """For each row i, the k largest of scale[j] · (matrix · others)[i, j], j ≠ i, best first.

    `others` is the `whole` of a matrix with the transpose's shape. Values must be above 0. `k` may
    differ by row, and a column whose scale is 0 is nobody's partner. Ties go to the lower number.
    """
    room = np.broadcast_to(k, matrix.n_rows)
    scale = np.ones(matrix.n_rows, np.float32) if scale is None else scale.astype(np.float32)
    counts, columns, values = joined(matrix.map(_best_in_shard, others, room, scale, window))
    return Shard(0, np.concatenate([[0], np.cumsum(counts)]), columns, values)


def _best_in_shard(
    shard: Shard, others: Shard, room: Longs, scale: Floats, window: Window
) -> tuple[Longs, Ints, Floats]:
    own_room = room[shard.first : shard.first + shard.n_rows] * (np.diff(shard.indptr) > 0)
    places = np.concatenate([[0], np.cumsum(own_room)])
    keys = np.zeros(places[-1], np.int64)
    keep_best_products(shard.first, shard[1:], others[1:], window[:], scale, (places, keys))
    used = np.flatnonzero(keys)
    return np.diff(np.searchsorted(used, places)), *unpack(keys[used])
