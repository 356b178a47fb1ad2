import pickle
from dataclasses import replace

import numpy as np
import pytest

from recsql.attributes import Attributes
from recsql.errors import ModelError, OptionError
from recsql.kernels import sgd
from recsql.kernels.arrays import Neighbours, Triples
from recsql.runtime.threads import limit_threads
from recsql.sparse.matrix import LocalMatrix
from recsql.stages.predictors import bias, cmf
from recsql.stages.predictors.cmf.descent import Descent, Problem
from recsql.stages.training import Scale, Training, local_matrices
from tests.planted import planted_groups, training_of

GROUPS = 6


def training(ratings, shape, **more):
    users, items, values = ratings
    triples = Triples(np.int32(users), np.int32(items), np.float32(values))
    low, high = float(triples.values.min()), float(triples.values.max())
    return Training(*local_matrices(triples, *shape), Scale(low, high, high), **more)


def sample(table, share=0.3, noise=0.3):
    random = np.random.default_rng(1)
    users, items = np.nonzero(random.random(table.shape) < share)
    return users, items, table[users, items] + noise * random.standard_normal(len(users))


def planted(shape=(300, 200), rank=3):
    random = np.random.default_rng(0)
    p, q = (random.standard_normal((rows, rank)) / rank**0.25 for rows in shape)
    return (
        p,
        q,
        3 + random.normal(0, 0.4, (shape[0], 1)) + random.normal(0, 0.4, shape[1]) + p @ q.T,
    )


def group_attributes(rows):
    """Two attributes that both tell a row's group."""
    groups = np.arange(rows) % GROUPS
    values = np.column_stack([groups, groups + GROUPS]).ravel().astype(np.int32)
    attribute_of = np.repeat(np.int32([0, 1]), GROUPS)
    position = np.full(2 * GROUPS, np.nan, np.float32)
    return Attributes(np.arange(rows + 1) * 2, values, attribute_of, position, ["kind", "shelf"])


def grouped(shape=(240, 180)):
    """Ratings set by the two groups. The last GROUPS users and items have only attributes."""
    by_group = np.random.default_rng(2).normal(3, 1, (GROUPS, GROUPS))
    table = by_group[np.ix_(*(np.arange(rows) % GROUPS for rows in shape))]
    attributes = {"user": group_attributes(shape[0]), "item": group_attributes(shape[1])}
    return training(sample(table[:-GROUPS, :-GROUPS]), shape, attributes=attributes.get), table


def fit(data, **options):
    settings = cmf.Options(**options)
    return cmf.train(data, settings, cmf.train(data.hold_out(0.1), settings, None))


def predictions(fitted):
    table = fitted.offset + fitted.user_bias[:, None] + fitted.item_bias
    if fitted.user_factors is None:
        return table
    return table + np.einsum("uf,if->ui", fitted.user_factors, fitted.item_factors)


def rmse(estimates, truth):
    return np.sqrt(np.mean((estimates - truth) ** 2))


def in_shards(data, n_shards, kind=LocalMatrix):
    def cut(matrix):
        (whole,) = matrix.shards()
        ends = np.linspace(0, matrix.n_rows, n_shards + 1).astype(int).tolist()
        return kind([whole.slice(*ends[s : s + 2]) for s in range(n_shards)], matrix.n_columns)

    return replace(data, by_user=cut(data.by_user), by_item=cut(data.by_item))


class CopyingMatrix(LocalMatrix):
    """As on a cluster, tasks get copies of their arguments."""

    def map(self, task, *shared, each=None):
        task, shared, each = pickle.loads(pickle.dumps((task, shared, each)))
        return super().map(task, *shared, each=each)

    def transform(self, task, *shared):
        return CopyingMatrix(self.map(task, *shared), self.n_columns)


def random_neighbours(random, rows):
    """Three each, with raw weights and no symmetry. Row 0 has none, and row 1 has one."""
    others = [random.choice(np.delete(np.arange(rows), row), 3, False) for row in range(rows)]
    index, weight = np.int32(others), np.float32(random.uniform(1, 20, (rows, 3)))
    index[0], weight[0], index[1, 1:], weight[1, 1:] = -1, 0, -1, 0
    return Neighbours(index, weight)


def objective(parameters, ratings, tables, neighbours):
    (p, user_bias), (q, item_bias) = parameters
    users, items, values = ratings
    errors = values - user_bias[users] - item_bias[items] - np.sum(p[users] * q[items], axis=1)
    total = np.sum(errors**2)
    for (factors, biases), table, near in zip(parameters, tables, neighbours, strict=True):
        total += table.penalty @ np.sum(factors**2, axis=1) + table.bias_penalty @ biases**2
        for row in [] if near is None else np.flatnonzero(near.weight.any(axis=1)):
            index, weight = near.index[row], near.weight[row] / near.weight[row].sum()
            total += table.strength * np.sum((factors[row] - weight @ factors[index]) ** 2)
            total += table.bias_strength * (biases[row] - weight @ biases[index]) ** 2
    return total / 2


@pytest.mark.parametrize("coupled", [(), (0,), (1,), (0, 1)])
@pytest.mark.parametrize(("factors", "n_shards"), [(3, 1), (20, 3)])
def test_a_slow_epoch_follows_the_numerical_gradient(coupled, factors, n_shards):
    random, shape = np.random.default_rng(3), (9, 26)
    ratings = sample(random.standard_normal(shape), share=0.8)
    neighbours = [
        random_neighbours(random, n) if s in coupled else None for s, n in enumerate(shape)
    ]
    options = cmf.Options(factors=factors, user_coupling=7, item_coupling=3)
    data = in_shards(training(ratings, shape), n_shards)
    descent = Descent(data, options, Problem(0.0, 1.0, (2.0, 6.0)), tuple(neighbours))
    before = [[random.normal(0, 0.3, (n, factors)), random.normal(0, 0.3, n)] for n in shape]
    descent.restore(before)

    descent.epoch(2e-5)

    for table, start in zip(descent.tables, before, strict=True):
        after = table.factors[:, :factors], table.bias
        steps = table.rates[:, [sgd.STEP]], table.rates[:, sgd.BIAS_STEP]
        for old, new, step in zip(start, after, steps, strict=True):
            numerical = np.zeros_like(old)
            for place in np.ndindex(old.shape):
                for shift in (1e-4, -1e-4):
                    old[place] += shift
                    value = objective(before, ratings, descent.tables, neighbours)
                    numerical[place] += value / (2 * shift)
                    old[place] -= shift
            np.testing.assert_allclose((old - new) / step, numerical, atol=0.03)


def test_planted_factors_are_recovered():
    p, q, table = planted()
    fitted = fit(training(sample(table), table.shape))
    assert rmse(predictions(fitted), table) < 0.25
    for truth, found in (p, fitted.user_factors), (q, fitted.item_factors):
        leading = np.linalg.svd(found - found.mean(axis=0), full_matrices=False)[0][:, :3]
        basis = np.linalg.qr(truth - truth.mean(axis=0))[0]
        assert np.linalg.svd(basis.T @ leading, compute_uv=False).min() > 0.98


@pytest.mark.parametrize(("scale", "shift"), [(1000, 0), (0.001, 0), (4, -12)])
def test_the_rating_scale_does_not_matter(scale, shift):
    table = planted()[2]
    users, items, values = sample(table)
    plain = predictions(fit(training((users, items, values), table.shape)))
    moved = predictions(fit(training((users, items, values * scale + shift), table.shape)))
    np.testing.assert_allclose((moved - shift) / scale, plain, atol=0.01)


def test_threads_and_copied_arguments_do_not_change_the_model():
    data = grouped()[0]
    with limit_threads(1):
        alone = predictions(fit(in_shards(data, 4)))
    with limit_threads(3):
        np.testing.assert_array_equal(predictions(fit(in_shards(data, 4))), alone)
    np.testing.assert_array_equal(predictions(fit(in_shards(data, 4, CopyingMatrix))), alone)
    assert not np.array_equal(predictions(fit(replace(in_shards(data, 4), seed=1))), alone)


@pytest.mark.parametrize("coupling", ["coupled", "pearson", "cosine", "jaccard"])
def test_rows_with_only_attributes_are_placed_by_their_neighbours(coupling):
    data, table = grouped()
    fitted = fit(data, coupling=coupling)
    assert fitted.used_attributes
    for new in np.s_[-GROUPS:], np.s_[:, -GROUPS:]:
        assert rmse(predictions(fitted)[new], table[new]) < 0.2


@pytest.mark.parametrize(
    "options",
    [{"coupling": "none"}, {"coupling": "ratings"}, {"user_coupling": 0, "item_coupling": 0}],
)
def test_unrated_rows_stay_at_zero_without_attribute_coupling(options):
    data, table = grouped()
    fitted = fit(data, **options)
    assert not fitted.used_attributes
    assert not fitted.item_factors[-GROUPS:].any()
    assert not fitted.item_bias[-GROUPS:].any()
    rated = np.s_[:-GROUPS, :-GROUPS]
    assert rmse(predictions(fitted)[rated], table[rated]) < 0.3


def test_without_biases_the_factors_carry_everything():
    table = planted()[2]
    fitted = fit(training(sample(table), table.shape), biases=False, factors=10)
    assert not fitted.user_bias.any()
    assert not fitted.item_bias.any()
    assert fitted.user_factors.shape == (300, 10)
    assert rmse(predictions(fitted), table) < 0.35


def test_ratings_without_tastes_give_the_bias_model():
    random = np.random.default_rng(4)
    table = random.normal(3, 0.5, (1500, 1)) + random.normal(0, 0.5, 1000)
    data = training(sample(table, share=0.02, noise=1), table.shape)
    np.testing.assert_array_equal(
        predictions(fit(data)), predictions(bias.train(data, bias.Options()))
    )


def test_the_curve_shows_an_early_stop_and_then_the_warm_start():
    table = planted()[2]
    data, options = training(sample(table, noise=1), table.shape), cmf.Options()
    part = data.hold_out(0.1)
    first = cmf.train(part, options, None)
    kept = predictions(first)
    second = cmf.train(data, options, first)

    assert len(first.steps) < options.epochs / 2
    users, items, values = part.held_out
    measured = rmse(kept[users, items].clip(data.scale.low, data.scale.high), values)
    assert first.steps[-1].held_out_rmse == pytest.approx(measured, abs=1e-4)
    assert [step.step for step in second.steps] == list(range(1, len(first.steps) + 5))
    assert second.steps[-1].held_out_rmse is None
    assert rmse(predictions(second), table) < rmse(kept, table)
    np.testing.assert_array_equal(predictions(first), kept)


@pytest.mark.parametrize("epochs", [1, 3, 6])
def test_epochs_is_a_maximum(epochs):
    data = grouped()[0].hold_out(0.1)
    assert len(cmf.train(data, cmf.Options(epochs=epochs), None).steps) == epochs


def test_a_small_learning_rate_is_given_time():
    table = planted()[2]
    fitted = fit(training(sample(table), table.shape), learning_rate=0.005, epochs=400)
    assert rmse(predictions(fitted), table) < 0.3


def test_a_single_call_holds_ratings_out_itself():
    table = planted()[2]
    data = training(sample(table), table.shape)
    alone = cmf.train(data, cmf.Options(), None)
    np.testing.assert_array_equal(predictions(alone), predictions(fit(data)))


BASE = [0, 0, 1, 1, 1, 2, 2, 2], [0, 1, 0, 1, 2, 1, 2, 3], [5, 3, 4, 2, 5, 1, 4, 2]


@pytest.mark.parametrize("ratings", [BASE, (*BASE[:2], [3] * 8), ([0], [0], [4])])
def test_a_handful_of_ratings_gives_predictions_on_their_scale(ratings):
    table = predictions(cmf.train(training(ratings, (4, 5)), cmf.Options(), None))
    assert min(ratings[2]) - 1e-3 <= table.min() <= table.max() <= max(ratings[2]) + 1e-3


@pytest.mark.parametrize("rate", [1, 10, 1e3])
@pytest.mark.parametrize("size", ["tiny", "planted", "coupled"])
def test_divergence_is_an_error_that_says_what_to_do(rate, size):
    table = planted()[2]
    data = {
        "tiny": training(BASE, (3, 4)),
        "planted": training(sample(table), table.shape),
        "coupled": grouped()[0],
    }[size]
    with pytest.raises(ModelError, match=r"diverged at learning_rate .*: lower it"):
        cmf.train(data, cmf.Options(learning_rate=rate), None)


def test_the_automatic_rate_backs_off_on_heavy_tails():
    p, q, _ = planted(rank=1)
    table = p**3 @ q.T**3
    data = training(sample(table, share=0.6), table.shape)
    with pytest.raises(ModelError):
        fit(data, learning_rate=0.06)
    assert rmse(predictions(fit(data)), table) < 0.5 * table.std()


def test_very_heavy_penalties_are_stable():
    fitted = fit(grouped()[0], user_coupling=1e6, item_coupling=1e6, regularization=1e3)
    assert np.abs(fitted.user_factors).max() < 0.01
    assert np.abs(fitted.user_bias).max() < 2


@pytest.mark.parametrize(
    "options", [{"factors": 0}, {"coupling": "social"}, {"learning_rate": 0}, {"user_coupling": -1}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(OptionError, match=next(iter(options))):
        cmf.Options(**options)


def test_newcomers_in_the_latest_ratings_do_not_decide_when_training_stops():
    rows, _ = planted_groups([150, 150], n_items=60)
    data, options = training_of(rows), cmf.Options()
    newcomers = np.flatnonzero(rows[:, 0] >= 255)
    keys = np.int64(rows[newcomers, 0]) << 32 | np.int64(rows[newcomers, 1])
    first = cmf.train(replace(data.hold_out_pairs(keys), held_out_later=True), options)
    second, alone = cmf.train(data, options, first), cmf.train(data, options)
    assert alone.user_factors.any()
    np.testing.assert_array_equal(second.user_factors, alone.user_factors)
