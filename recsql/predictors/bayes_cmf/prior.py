"""The learned prior of one side: vector ~ N(features · weights + Σ effects of its values, Σ)."""

import numpy as np
from scipy.linalg import solve_triangular

from recsql.arrays import Doubles, Floats
from recsql.kernels.effects import redraw_effects
from recsql.predictors.bayes_cmf.features import Features

# Σ is inverse Wishart, as if this many vectors had been seen with the variances below.
PRIOR_ROWS = 200
BIAS_VARIANCE = 0.2
FACTORS_VARIANCE = 1.1  # shared between the factors
FIRST_SHRINKAGE = 10.0
HIER = 0
LA, LB = 0.5, 0.05
VA = 1.0
VSH = 10.0


def expected_variances(size: int) -> Doubles:
    return np.array([BIAS_VARIANCE] + [FACTORS_VARIANCE / size] * (size - 1))


class Prior:
    """With Σ = root · rootᵀ, a feature's weights are N(0, Σ / λ) for a gamma λ of its own.

    A value's effect is root · N(0, 1 / λ), with a λ for each attribute and coordinate.
    """

    def __init__(self, features: Features, size: int, random: np.random.Generator) -> None:
        self.features, self.random = features, random
        self.gram = (features.rated.T @ features.rated).astype(np.float64)
        self.shrinkage = np.full(len(self.gram), FIRST_SHRINKAGE)
        self.weights = np.zeros((len(self.gram), size), np.float32)
        self.root = np.eye(size)
        self.holders = features.rated_values.tocsc()
        self.effects = np.zeros((len(features.attribute_of), size), np.float32)
        self.effect_shrinkage = np.full_like(self.effects, VSH)

    def redraw(self, vectors: Floats) -> Floats:
        """Redraw the prior given the rated rows' vectors, and return its mean for each."""
        if not len(self.effects):
            self._redraw_weights(vectors)
            return self.features.rated @ self.weights
        unexplained = vectors - self.features.rated_values @ self.effects
        self._redraw_weights(unexplained)
        return vectors - self._redraw_effects(unexplained - self.features.rated @ self.weights)

    def _redraw_weights(self, targets: Floats) -> None:
        count, size = targets.shape
        factor = np.linalg.cholesky(self.gram + np.diag(self.shrinkage))
        explained = solve_triangular(factor, self.features.rated.T @ targets, lower=True)
        scatter = targets.T @ targets - explained.T @ explained
        scatter += np.diag(PRIOR_ROWS * expected_variances(size))
        self.root = _inverse_wishart_root(scatter, count + size + PRIOR_ROWS, self.random)
        noise = self.random.standard_normal(explained.shape) @ self.root.T
        self.weights = solve_triangular(factor.T, explained + noise).astype(np.float32)
        squares = np.sum(np.linalg.solve(self.root, self.weights.T) ** 2, axis=0)
        rate = LB
        if HIER:
            b = self.features.block_of
            rate = self.random.gamma(
                1 + LA * np.bincount(b), 1 / (LA / LB + np.bincount(b, self.shrinkage))
            )[b]
        self.shrinkage = self.random.gamma(LA + size / 2, 1 / (rate + squares / 2))

    def _redraw_effects(self, residuals: Floats) -> Floats:
        root = self.root.T.astype(np.float32)
        whitening = np.linalg.inv(root)
        effects, residuals = self.effects @ whitening, residuals @ whitening
        normals = self.random.standard_normal(effects.shape, np.float32)
        holders = (self.holders.indptr, self.holders.indices, self.holders.data)
        redraw_effects(*holders, self.effect_shrinkage, normals, effects, residuals)
        _, firsts, counts = np.unique(
            self.features.attribute_of, return_index=True, return_counts=True
        )
        squares = np.add.reduceat(effects**2, firsts)
        shrinkage = self.random.gamma(VA + counts[:, None] / 2, 1 / (VA / VSH + squares / 2))
        self.effect_shrinkage = np.repeat(shrinkage.astype(np.float32), counts, axis=0)
        self.effects = effects @ root
        return residuals @ root


def _inverse_wishart_root(scatter: Doubles, freedom: float, random: np.random.Generator) -> Doubles:
    """A lower triangular R such that R·Rᵀ is an inverse Wishart draw, after Bartlett."""
    size = len(scatter)
    bartlett = np.tril(random.standard_normal((size, size)), -1)
    bartlett += np.diag(np.sqrt(random.chisquare(freedom - np.arange(size)[::-1])))
    return np.linalg.cholesky(scatter) @ np.linalg.inv(bartlett)
