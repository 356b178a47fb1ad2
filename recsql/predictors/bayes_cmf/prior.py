"""The learned prior of one side: vector ~ N(features · weights, Σ)."""

import numpy as np
from scipy.linalg import solve_triangular

from recsql.arrays import Doubles, Floats


class Prior:
    """Feature f's weights are N(0, Σ / λ_f), λ_f is gamma, and Σ = root · rootᵀ inverse Wishart."""

    def __init__(self, features: Floats, size: int) -> None:
        self.features = features
        self.gram = (features.T @ features).astype(np.float64)
        self.shrinkage = np.ones(len(self.gram))
        self.weights = np.zeros((len(self.gram), size))
        self.root = np.eye(size)

    def redraw(self, vectors: Floats, random: np.random.Generator) -> None:
        count, size = vectors.shape
        factor = np.linalg.cholesky(self.gram + np.diag(self.shrinkage))
        explained = solve_triangular(factor, self.features.T @ vectors, lower=True)
        scatter = vectors.T @ vectors - explained.T @ explained + 0.1 * np.eye(size)
        self.root = _inverse_wishart_root(scatter, count + size + 1, random)
        noise = random.standard_normal(explained.shape) @ self.root.T
        self.weights = solve_triangular(factor.T, explained + noise)
        squares = np.sum(np.linalg.solve(self.root, self.weights.T) ** 2, axis=0)
        self.shrinkage = random.gamma(0.5 + size / 2, 1 / (0.05 + squares / 2))


def _inverse_wishart_root(scatter: Doubles, freedom: float, random: np.random.Generator) -> Doubles:
    """R such that R·Rᵀ is an inverse Wishart draw, by Bartlett's decomposition."""
    size = len(scatter)
    bartlett = np.tril(random.standard_normal((size, size)), -1)
    bartlett += np.diag(np.sqrt(random.chisquare(freedom - np.arange(size))))
    return np.linalg.cholesky(scatter) @ np.linalg.inv(bartlett).T
