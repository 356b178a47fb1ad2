import numpy as np
import pytest

from recsql.stages.candidates.algebra import inverse


@pytest.mark.parametrize("density", [0.05, 0.95])
@pytest.mark.parametrize("size", [1, 65, 601])
def test_the_inverse_is_right_to_single_precision(size, density):
    picks = (np.random.default_rng(0).random((400, size)) < density).astype(np.float32)
    matrix = picks.T @ picks + 50 * np.eye(size, dtype=np.float32)
    expected = np.linalg.inv(matrix.astype(np.float64))

    np.testing.assert_allclose(inverse(matrix), expected, atol=1e-5 * expected.max())
