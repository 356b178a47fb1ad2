"""The Gibbs kernels against exact posteriors."""

import numpy as np
import pytest
from numba import njit
from scipy.stats import truncnorm

from recsql.kernels.effects import redraw_effects
from recsql.kernels.gibbs import redraw_rows, truncated_normal
from recsql.kernels.simd import load, spread, store

SIZE = 16


@njit
def quantiles(low, high, shares):
    found = np.empty_like(shares)
    store(found, 0, truncated_normal(spread(low), spread(high), load(shares, 0)))
    return found


@pytest.mark.parametrize(("low", "high"), [(-1e3, 1e3), (-1e3, -1), (0.5, 1e3), (-0.2, 0.1)])
def test_truncated_normal_has_the_right_quantiles(low, high):
    shares = np.linspace(0.02, 0.98, 16, dtype=np.float32)
    assert quantiles(low, high, shares) == pytest.approx(truncnorm.ppf(shares, low, high), abs=0.02)


@pytest.mark.parametrize(("low", "high"), [(9, 1e3), (-1e3, -9), (2, 2)])
def test_truncated_normal_keeps_to_an_unlikely_interval(low, high):
    found = quantiles(low, high, np.linspace(0, 1, 16, dtype=np.float32))
    assert found == pytest.approx(min(low, high, key=abs))


def columns(count):
    random = np.random.default_rng(count)
    vectors = random.normal(0, 0.3, (count + 1, SIZE)).astype("f4")
    vectors[-1] = 0
    return (
        vectors,
        random.normal(size=count).astype("f4"),
        random.uniform(0.5, 2, count).astype("f4"),
    )


def redraw(counts, rows, key, shared, edges, relaxation=0.7):
    """Each row rates the first columns, column c at level 2c. The prior's mean is 0.5."""
    entries = np.concatenate([np.arange(count, dtype="i4") for count in counts])
    layout = (np.cumsum(counts) - counts, counts, np.argsort(counts, kind="stable"))
    own = (rows, np.full_like(rows, 0.5), np.full(len(rows), 1.5, "f4"), key)
    return redraw_rows(entries, 2 * entries.astype("f4"), *layout, *own, *shared, edges, relaxation)


@pytest.mark.parametrize("count", [1, 5, 17, 40, 100, 300])
def test_draws_follow_the_exact_posterior(count):
    """With levels of no width the model is a linear regression."""
    vectors, offsets, scales = shared = columns(count)
    targets = np.random.default_rng(1).normal(size=count).astype("f4")
    design = 1.5 * vectors[:-1].astype(float)
    covariance = np.linalg.inv(np.eye(SIZE) + design.T @ design)
    mean = covariance @ (0.5 + design.T @ (1.5 * scales * (targets - offsets)))

    rows, counts = np.zeros((2000, SIZE), "f4"), np.full(2000, count)
    for sweep in range(40):
        rows, means, errors = redraw(counts, rows, sweep << 32, shared, np.repeat(targets, 2))
    spread = np.sqrt(np.diag(covariance))
    assert np.abs((rows.mean(axis=0) - mean) / spread).max() < 0.1
    assert np.abs((means.mean(axis=0) - mean) / spread).max() < 0.1
    assert np.abs((np.cov(rows.T) - covariance) / np.outer(spread, spread)).max() < 0.12
    left = scales * (targets - offsets) - rows @ vectors[:-1].T
    assert errors == pytest.approx(np.sum(left**2, axis=1), rel=1e-3, abs=1e-4)


def test_a_row_does_not_depend_on_the_rows_beside_it():
    counts = np.random.default_rng(0).permutation([*range(1, 70), 129, 257, 400])
    rows = np.random.default_rng(1).normal(size=(len(counts), SIZE)).astype("f4")
    shared, edges = columns(400), np.linspace(-3, 3, 800, dtype="f4")
    together = redraw(counts, rows, 7, shared, edges)
    for row in range(len(counts)):
        alone = redraw(counts[row : row + 1], rows[row : row + 1], 7 + row, shared, edges)
        for found, expected in zip(alone, together, strict=True):
            assert np.array_equal(found[0], expected[row])


def test_effects_without_noise_settle_on_the_ridge_solution():
    held = np.float32([[1, 0], [1, 0], [0.5, 0.5], [0, 1]])
    targets = np.float32([[1, 0], [2, 1], [0, 3], [-1, 4]])
    indptr, holders = np.int64([0, 3, 5]), np.int32([0, 1, 2, 2, 3])
    effects, residuals = np.zeros((2, 2), "f4"), targets.copy()
    shrinkage, normals = np.full_like(effects, 2), np.zeros_like(effects)
    for _ in range(20):
        redraw_effects(indptr, holders, held.T[held.T > 0], shrinkage, normals, effects, residuals)
    expected = np.linalg.solve(held.T @ held + 2 * np.eye(2), held.T @ targets)
    assert effects == pytest.approx(expected, abs=1e-5)
    assert residuals == pytest.approx(targets - held @ expected, abs=1e-5)
