"""The coupling term of one side, ½ ‖G x‖², where G x is each row less its neighbours' mean."""

import numpy as np

from recsql.attributes import attribute_neighbours
from recsql.kernels.arrays import Flags, Floats, Ints, Neighbours, Shard, Side
from recsql.kernels.sgd import padded_rows, weighted_sums
from recsql.runtime.threads import row_ranges, thread_map
from recsql.sparse.matrix import transpose
from recsql.sparse.neighbours import pearson_neighbours
from recsql.stages.predictors.cmf.options import Options
from recsql.stages.training import Training

PEARSON_SHRINKAGE = 50.0
ROWS_PER_TASK = 2048

Parameters = tuple[Floats, Floats]  # factors and biases
BothNeighbours = tuple[Neighbours | None, ...]  # the users' and the items'


def find_neighbours(data: Training, options: Options, side: Side) -> Neighbours | None:
    """Each row's neighbours among the rows that have ratings, or None for an uncoupled side."""
    if options.coupling == "none" or not options.coupling_of(side):
        return None
    matrix = data.matrix(side)
    if options.coupling == "ratings":
        return pearson_neighbours(matrix, options.neighbours, PEARSON_SHRINKAGE)
    attributes = data.attributes(side)
    if attributes is None:
        return None
    return attribute_neighbours(
        attributes, options.coupling, options.neighbours, data.seed, candidates=matrix.counts > 0
    )


class Coupling:
    """Only rated rows are in the term. An unrated row is best placed at its neighbours' mean."""

    def __init__(self, neighbours: Neighbours, rated: Flags, width: int) -> None:
        n_rows = len(rated)
        usable = (neighbours.weight > 0) & rated[neighbours.index]
        weights = neighbours.weight * usable
        totals = weights.sum(axis=1)
        self.linked: Flags = totals > 0
        weights /= np.where(self.linked, totals, 1)[:, None]
        self._means = _sparse(neighbours.index, weights)

        members = self.linked & rated
        index = np.column_stack([np.arange(n_rows, dtype=np.int32), neighbours.index])
        gaps = np.column_stack([np.ones(n_rows, np.float32), -weights]) * members[:, None]
        self._gaps = _sparse(index, gaps)
        self._gaps_transposed = transpose([self._gaps], n_rows)
        # Half the absolute row sums of GᵀG at most. With this as the curvature of each row, all
        # rows can move at once, each seeing the others where they were, and not overshoot.
        curvature = np.bincount(self._gaps.columns, np.abs(self._gaps.values), n_rows)
        self.curvature: Floats = curvature.astype(np.float32)
        self._members, self._involved = members, curvature > 0
        self._gap, self._gradient = (
            (padded_rows(n_rows, width), np.zeros(n_rows, np.float32)) for _ in range(2)
        )

    def gradient(self, parameters: Parameters) -> Parameters:
        """GᵀG x, in arrays that the next call reuses."""
        _multiply(self._gaps, parameters, self._members, self._gap)
        _multiply(self._gaps_transposed, self._gap, self._involved, self._gradient)
        return self._gradient

    def fill(self, parameters: Parameters, unrated: Flags) -> None:
        """Set these rows to the mean of their neighbours, where they have any."""
        _multiply(self._means, parameters, unrated & self.linked, parameters)


def _sparse(index: Ints, weights: Floats) -> Shard:
    present = weights != 0
    indptr = np.concatenate([[0], np.cumsum(present.sum(axis=1))])
    return Shard(0, indptr, index[present], weights[present])


def _multiply(matrix: Shard, parameters: Parameters, wanted: Flags, result: Parameters) -> None:
    rows = np.flatnonzero(wanted).astype(np.int32)
    parts = [rows[start:stop] for start, stop in row_ranges(len(rows), ROWS_PER_TASK)]
    thread_map(weighted_sums, [(part, *matrix[1:], *parameters, *result) for part in parts])
