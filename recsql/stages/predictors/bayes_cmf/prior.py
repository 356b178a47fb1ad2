"""The learned prior of one side: vector ~ N(features · weights + Σ effects of its values, S)."""

import numpy as np
from scipy.linalg import solve_triangular

from recsql.kernels.arrays import Doubles, Floats
from recsql.kernels.effects import redraw_effects
from recsql.stages.predictors.bayes_cmf.features import Features

# S is inverse Wishart, as if this many vectors with the `expected_variances` had been seen.
PRIOR_ROWS = 200
# A kind of feature, and all values together, are first thought to explain a tenth as much as S.
SHRINKAGE = 10.0
# The gamma shape by which the λ of features of one kind resemble each other.
KINSHIP = 2.0


def expected_variances(size: int) -> Doubles:
    """Of a bias and its factors. Their dot product has about the same variance at any size."""
    return np.array([0.08] + [0.32 / size**0.5] * (size - 1))


class Prior:
    """With S = root · rootᵀ, a feature's weights are N(0, S / λ), for a gamma λ of its own.

    A value's effect is root · N(0, 1 / λ), with a λ for each attribute and coordinate.
    """

    def __init__(self, features: Features, size: int, random: np.random.Generator) -> None:
        self.features, self.random = features, random
        self.root = np.eye(size)
        self.weights = np.zeros((len(features.kind_of), size), np.float32)
        self.effects = np.zeros((len(features.attribute_of), size), np.float32)
        self._gram = (features.rated.T @ features.rated).astype(np.float64)
        self._shrinkage = np.full(len(self.weights), SHRINKAGE)
        held = features.rated_values.tocsc()
        self._holders = (held.indptr.astype(np.int64), held.indices.astype(np.int32), held.data)
        self._first_values, self._value_counts = np.unique(
            features.attribute_of, return_index=True, return_counts=True
        )[1:]
        self._effect_shrinkage = np.full_like(self.effects, SHRINKAGE * len(self._value_counts))

    def redraw(self, vectors: Floats) -> Floats:
        """Redraw the prior given the rated rows' vectors, and return its mean for each."""
        if not len(self.effects):
            return self._redraw_weights(vectors)
        unexplained = vectors - self.features.rated_values @ self.effects
        return vectors - self._redraw_effects(unexplained - self._redraw_weights(unexplained))

    def _redraw_weights(self, targets: Floats) -> Floats:
        """Redraw S, the weights and their λ, and return what the features explain."""
        count, size = targets.shape
        factor = np.linalg.cholesky(self._gram + np.diag(self._shrinkage))
        explained = solve_triangular(factor, self.features.rated.T @ targets, lower=True)
        scatter = targets.T @ targets - explained.T @ explained
        scatter += np.diag(PRIOR_ROWS * expected_variances(size))
        self.root = _inverse_wishart_root(scatter, count + size + PRIOR_ROWS, self.random)
        noise = self.random.standard_normal(explained.shape) @ self.root.T
        self.weights = solve_triangular(factor.T, explained + noise).astype(np.float32)

        kind_of = self.features.kind_of
        rates = self.random.gamma(
            1 + KINSHIP * np.bincount(kind_of),
            1 / (SHRINKAGE / KINSHIP + np.bincount(kind_of, self._shrinkage)),
        )
        squares = np.sum((np.linalg.inv(self.root) @ self.weights.T) ** 2, axis=0)
        self._shrinkage = self.random.gamma(KINSHIP + size / 2, 1 / (rates[kind_of] + squares / 2))
        return self.features.rated @ self.weights

    def _redraw_effects(self, residuals: Floats) -> Floats:
        """Redraw the effects and their λ, and return the new residuals."""
        root = self.root.T.astype(np.float32)
        whitening = np.linalg.inv(root)
        effects, residuals = self.effects @ whitening, residuals @ whitening
        normals = self.random.standard_normal(self.effects.shape, np.float32)
        indptr, holders, shares = self._holders
        redraw_effects(indptr, holders, shares, self._effect_shrinkage, normals, effects, residuals)
        self.effects = effects @ root

        counts = self._value_counts
        rates = 1 / (SHRINKAGE * len(counts)) + np.add.reduceat(effects**2, self._first_values) / 2
        shrinkage = self.random.gamma(1 + counts[:, None] / 2, 1 / rates).astype(np.float32)
        self._effect_shrinkage = np.repeat(shrinkage, counts, axis=0)
        return residuals @ root


def _inverse_wishart_root(scatter: Doubles, freedom: float, random: np.random.Generator) -> Doubles:
    """A lower triangular R such that R·Rᵀ is an inverse Wishart draw, after Bartlett."""
    size = len(scatter)
    bartlett = np.tril(random.standard_normal((size, size)), -1)
    bartlett += np.diag(np.sqrt(random.chisquare(freedom - np.arange(size)[::-1])))
    return np.linalg.cholesky(scatter) @ np.linalg.inv(bartlett)
