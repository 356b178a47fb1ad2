import numpy as np
import pytest

from recsql.kernels.arrays import Triples
from recsql.sparse.products import Window, best_products
from recsql.stages.training import local_matrices


def sparse(dense):
    rows, columns = np.nonzero(dense)
    triples = Triples(rows.astype(np.int32), columns.astype(np.int32), dense[rows, columns])
    return local_matrices(triples, *dense.shape)[0]


@pytest.mark.parametrize("shifts", [[0], [1, 2, 3], [-1, -2]])
def test_the_best_products_are_those_of_the_dense_product(shifts):
    rng = np.random.default_rng(0)
    dense = (rng.random((40, 60)) * (rng.random((40, 60)) < 0.1)).astype(np.float32)
    scale, run_of = rng.random(40).astype(np.float32), np.arange(60, dtype=np.int32) // 7
    weights = rng.random(len(shifts)).astype(np.float32)
    band = sum(weight * np.eye(60, k=shift) for shift, weight in zip(shifts, weights, strict=True))
    expected = dense @ (band * (run_of[:, None] == run_of)) @ dense.T * scale
    np.fill_diagonal(expected, 0)

    window = Window(np.array(shifts, np.int32), weights, run_of)
    found = best_products(sparse(dense), sparse(dense.T).whole(), 5, scale, window)

    for row, products in enumerate(expected):
        best = [column for column in np.argsort(-products)[:5] if products[column] > 0]
        own = found.slice(row, row + 1)
        assert own.columns.tolist() == best
        assert own.values == pytest.approx(products[best], rel=1e-5)
