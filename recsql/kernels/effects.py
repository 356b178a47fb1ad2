"""Gibbs updates of the effects that attribute values have on their holders' vectors."""

import numpy as np
from numba import njit

from recsql.kernels.arrays import Floats, Ints, Longs


@njit(cache=True, nogil=True, error_model="numpy")
def redraw_effects(
    indptr: Longs,
    holders: Ints,
    weights: Floats,
    shrinkage: Floats,
    normals: Floats,
    effects: Floats,
    residuals: Floats,
) -> None:
    """Redraw `effects` in place, a value at a time, and keep `residuals` up to date.

    A holder's vector is Σ weight × effect + residual. Residuals have variance 1, and effects
    1 / shrinkage, for each value and coordinate.
    """
    size = effects.shape[1]
    move = np.empty(size, np.float32)
    for value in range(len(indptr) - 1):
        mass = np.float32(0)
        for k in range(size):
            move[k] = -shrinkage[value, k] * effects[value, k]
        for entry in range(indptr[value], indptr[value + 1]):
            holder, weight = holders[entry], weights[entry]
            mass += weight * weight
            for k in range(size):
                move[k] += weight * residuals[holder, k]
        for k in range(size):
            precision = mass + shrinkage[value, k]
            move[k] = move[k] / precision + normals[value, k] / np.sqrt(precision)
            effects[value, k] += move[k]
        for entry in range(indptr[value], indptr[value + 1]):
            holder, weight = holders[entry], weights[entry]
            for k in range(size):
                residuals[holder, k] -= weight * move[k]
