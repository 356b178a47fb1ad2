import numpy as np
import pytest

from recsql.kernels.arrays import Triples
from recsql.sparse.lowrank import balanced, pattern_svd
from recsql.stages.training import local_matrices


@pytest.mark.parametrize(("rows", "rank"), [(50, 3), (50, 20), (4, 20)])
def test_balanced_factors_are_the_truncated_svd(rows, rank):
    random = np.random.default_rng(0)
    left, right = (
        random.normal(size=(rows, 8)).astype("f4"),
        random.normal(size=(30, 8)).astype("f4"),
    )
    u, values, vt = np.linalg.svd(left @ right.T)
    kept = min(rows, rank, 8)
    left, right = balanced(left, right, rank)
    assert left @ right.T == pytest.approx(u[:, :kept] * values[:kept] @ vt[:kept], abs=1e-3)
    for table in (left, right):
        assert table.T @ table == pytest.approx(np.diag(values[:kept]), abs=1e-3)


def test_pattern_svd_finds_the_leading_components():
    random = np.random.default_rng(0)
    alike = np.arange(90)[:, None] % 3 == np.arange(60) % 3
    pattern = random.random(alike.shape) < np.where(alike, 0.8, 0.05)
    users, items = (index.astype("i4") for index in np.nonzero(pattern))
    ratings = Triples(users, items, random.random(len(users), "f4"))
    left, right = pattern_svd(*local_matrices(ratings, 90, 60), damping=0.3, rank=3, seed=0)
    u, values, vt = np.linalg.svd(pattern * np.outer(pattern.sum(1), pattern.sum(0)) ** -0.3)
    for found, expected in ((left, u[:, :3] * values[:3]), (right, vt[:3].T * values[:3])):
        assert found @ found.T == pytest.approx(expected @ expected.T, abs=2e-3)
