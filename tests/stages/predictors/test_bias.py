import numpy as np
import pytest

from recsql.stages.predictors import bias
from tests.planted import training_of


def planted(user_spread, item_spread, each):
    rng = np.random.default_rng(0)
    user_bias, item_bias = rng.normal(0, user_spread, 3000), rng.normal(0, item_spread, 300)
    users, items = np.nonzero(rng.random((3000, 300)) < each / 300)
    values = 3 + user_bias[users] + item_bias[items] + rng.normal(0, 0.7, len(users))
    return np.column_stack([users, items, values]), user_bias, item_bias


@pytest.mark.parametrize(("user_spread", "each"), [(0.5, 40), (0.5, 3), (0.2, 10), (0.9, 4)])
def test_the_shrinkage_is_as_good_as_knowing_the_variances(user_spread, each):
    rows, user_bias, item_bias = planted(user_spread, 0.5, each)
    data = training_of(rows, shape=(3000, 300))
    fitted = bias.train(data, bias.Options())
    least_error = np.mean(1 / (data.by_user.counts / 0.7**2 + 1 / user_spread**2))
    assert np.mean((fitted.user_bias - user_bias) ** 2) < 1.1 * least_error
    assert np.corrcoef(fitted.item_bias, item_bias)[0, 1] > 0.9
    assert fitted.offset == pytest.approx(3, abs=0.1)


def test_the_scale_does_not_matter():
    rows, *_ = planted(0.5, 0.5, 5)
    stars, wide = (
        bias.train(training_of(form), bias.Options())
        for form in (rows, rows * [1, 1, 20] - [0, 0, 50])
    )
    assert wide.offset == pytest.approx(20 * stars.offset - 50, abs=1e-3)
    assert wide.user_bias == pytest.approx(20 * stars.user_bias, abs=1e-3)


@pytest.mark.parametrize("cells", [[(0, 0)], [(0, 0), (0, 1), (1, 0), (2, 1)]])
@pytest.mark.parametrize("rating", [0, 0.1, 3])
def test_equal_ratings_leave_no_residual(cells, rating):
    data = training_of([(*cell, rating) for cell in cells], shape=(4, 3))
    fitted = bias.train(data, bias.Options())
    assert fitted.offset == pytest.approx(rating)
    assert fitted.user_bias[3] == fitted.item_bias[2] == 0
    for side in ("user", "item"):
        assert not any(shard.values.any() for shard in bias.residuals(data, fitted, side).shards())
