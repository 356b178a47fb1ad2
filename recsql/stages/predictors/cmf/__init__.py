"""Coupled matrix factorization: stochastic gradient descent on

    L = ½ Σ (r − offset − b_u − b_i − p_u·q_i)² + ½ Σ λ_row ‖row‖²
        + α/2 Σ_u ‖p_u − Σ_v w(u, v) p_v‖² + β/2 Σ_i ‖q_i − Σ_j w(i, j) q_j‖²

where v and j are neighbours, whose weights sum to 1. Biases are coupled as factors are. Ratings
are divided by their standard deviation, so the settings mean the same on any scale.
"""

from recsql.stages.predictors.cmf.options import Options
from recsql.stages.predictors.cmf.rounds import train, train_with_neighbours
from recsql.stages.predictors.interface import DUCKDB_PER_FACTOR, Predictor
from recsql.stages.sizes import Sizes
from recsql.store.resources import Footprint

__all__ = ["PREDICTOR", "Options", "train", "train_with_neighbours"]

PER_FACTOR = 12
PER_NEIGHBOUR = 100
PER_RATING = 70  # on its way through the UDF
_WEIGHTS = [0.0, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0]
SEARCH_SPACE: dict[str, list[float]] = {
    "factors": [8, 16, 32, 64, 128],
    "regularization": [0.0015, 0.003, 0.006, 0.012, 0.025, 0.05, 0.1, 0.2],
    "user_coupling": _WEIGHTS,
    "item_coupling": _WEIGHTS,
}


def memory(sizes: Sizes, options: Options) -> Footprint:
    per_row = PER_FACTOR * options.factors + PER_NEIGHBOUR * options.neighbours
    arrays = per_row * sizes.rows + PER_RATING * sizes.ratings
    return Footprint(arrays, DUCKDB_PER_FACTOR * options.factors * sizes.rows)


PREDICTOR = Predictor(Options, train, memory, SEARCH_SPACE)
