"""Coupled matrix factorization: stochastic gradient descent on

    L = ½ Σ (r − offset − b_u − b_i − p_u·q_i)² + ½ Σ λ_row ‖row‖²
        + α/2 Σ_u ‖p_u − Σ_v w(u, v) p_v‖² + β/2 Σ_i ‖q_i − Σ_j w(i, j) q_j‖²

where v and j are neighbours, whose weights sum to 1. Biases are coupled as factors are. Ratings
are divided by their standard deviation, so the settings mean the same on any scale.
"""

from recsql.stages.predictors.cmf.options import Options
from recsql.stages.predictors.cmf.trainer import train, train_with_neighbours

__all__ = ["Options", "train", "train_with_neighbours"]
