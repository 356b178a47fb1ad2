"""Drawing rows of a matrix, and fetching them, so that the costly steps have a bounded size."""

import numpy as np

from recsql.kernels.arrays import Longs, Shard
from recsql.sparse.matrix import Matrix, only_rows


def drawn_rows(counts: Longs, seed: int) -> Longs:
    """The rows that have entries, in random order."""
    return np.random.default_rng(seed).permutation(np.flatnonzero(counts))


def gather(matrix: Matrix, rows: Longs) -> Shard:
    """These rows, in ascending order, renumbered from 0."""
    wanted = np.zeros(matrix.n_rows, np.bool_)
    wanted[rows] = True
    parts = matrix.map(only_rows, wanted)
    return Shard(
        0,
        np.concatenate([[0], np.cumsum(matrix.counts[wanted])]),
        np.concatenate([part.columns for part in parts]),
        np.concatenate([part.values for part in parts]),
    )
