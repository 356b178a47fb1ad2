"""bayes_cmf on planted data, judged by the tables that it hands to SQL."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from recsql.attributes import Attributes
from recsql.errors import OptionError
from recsql.kernels.arrays import Triples
from recsql.runtime.threads import limit_threads
from recsql.sparse.matrix import LocalMatrix
from recsql.stages.predictors.bayes_cmf import Options, train
from recsql.stages.predictors.bayes_cmf.chain import Chain
from recsql.stages.predictors.bayes_cmf.levels import Levels
from recsql.stages.training import Scale, Training, local_matrices

USERS, ITEMS = 400, 200
QUICK = Options(sweeps=30)


def training(ratings, users=USERS, items=ITEMS):
    low, high = float(ratings.values.min()), float(ratings.values.max())
    return Training(*local_matrices(ratings, users, items), Scale(low, high, high))


def rate(chosen, scores):
    users, items = np.nonzero(chosen)
    return Triples(users.astype("i4"), items.astype("i4"), scores[chosen].astype("f4"))


def planted(density=0.2, noise=0.3, show=lambda scores: scores):
    """Training data of rank 3, test ratings, and the test RMSE of the noiseless scores."""
    random = np.random.default_rng(0)
    clean = random.normal(size=(USERS, 3)) @ random.normal(0, 3**-0.5, (3, ITEMS))
    clean += random.normal(0, 0.4, (USERS, 1)) + random.normal(0, 0.4, ITEMS)
    noisy, lot = show(clean + random.normal(0, noise, clean.shape)), random.random(clean.shape)
    floor = np.sqrt(np.mean((show(clean) - noisy) ** 2))
    return training(rate(lot < density, noisy)), rate(lot > 0.9, noisy), floor


def served(fitted, scores):
    start, stop, ratings = fitted.curve
    return np.interp(fitted.offset + scores, np.linspace(start, stop, len(ratings)), ratings)


def predict(fitted, pairs):
    taste = np.sum(fitted.user_factors[pairs.users] * fitted.item_factors[pairs.items], axis=1)
    return served(fitted, fitted.user_bias[pairs.users] + fitted.item_bias[pairs.items] + taste)


def rmse(fitted, pairs):
    return np.sqrt(np.mean((predict(fitted, pairs) - pairs.values) ** 2))


@pytest.mark.parametrize(
    ("data", "allowed"),
    [
        pytest.param({}, 1.15, id="continuous"),
        pytest.param({"show": lambda z: np.clip(5 * z, -10, 10).round(2)}, 1.15, id="-10 to 10"),
        pytest.param({"show": lambda z: np.clip(3.5 + z, 1, 5).round()}, 1.0, id="stars"),
        pytest.param({"show": lambda z: (z > 0.5) * 1.0}, 1.1, id="two levels"),
        pytest.param({"density": 0.06}, 1.7, id="sparse and clean"),
    ],
)
def test_comes_near_the_planted_scores(data, allowed):
    data, test, floor = planted(**data)
    assert rmse(train(data, Options()), test) < allowed * floor


def test_a_warm_start_is_ready_at_once_and_reports_what_it_serves():
    data, test, _ = planted()
    first_data = data.hold_out(0.1)
    first = train(first_data, Options())
    assert first.steps[-1].held_out_rmse == pytest.approx(rmse(first, first_data.held_out), 1e-4)
    second = train(data, Options(sweeps=20), first)
    assert rmse(second, test) < rmse(first, test)
    assert [(step.step, step.held_out_rmse) for step in second.steps] == [(15, None), (25, None)]


@pytest.mark.parametrize(("factors", "columns"), [(1, 4), (20, 42), (100, 64)])
def test_factors_are_few_and_balanced(factors, columns):
    fitted = train(planted()[0], Options(factors=factors, sweeps=30))
    users, items = fitted.user_factors, fitted.item_factors
    assert users.dtype == items.dtype == fitted.user_bias.dtype == np.float32
    assert users.shape[1] <= columns
    values = np.sum(users**2, axis=0)
    for table in (users, items):
        assert table.T @ table == pytest.approx(np.diag(values), abs=1e-3 * float(values[0]))


def resharded(matrix):
    (whole,) = matrix.shards()
    cuts = pairwise([0, 1, 1, 77, matrix.n_rows])
    return LocalMatrix([whole.slice(*rows) for rows in cuts], matrix.n_columns)


def cut_up(data):
    return replace(data, by_user=resharded(data.by_user), by_item=resharded(data.by_item))


def test_depends_on_the_seed_but_not_on_threads():
    data, test, _ = planted()
    with limit_threads(1):
        expected = predict(train(cut_up(data), QUICK), test)
    with limit_threads(3):
        assert np.array_equal(predict(train(cut_up(data), QUICK), test), expected)
    assert not np.array_equal(predict(train(cut_up(replace(data, seed=1)), QUICK), test), expected)


def test_shards_change_a_sweep_by_rounding_alone():
    data = planted()[0]
    chains = [Chain(one, Levels.of(one.by_user), 16, None) for one in (data, cut_up(data))]
    for chain in chains:
        chain.sweep()
    for whole, cut in zip(*(chain.sides for chain in chains), strict=True):
        assert cut.vectors == pytest.approx(whole.vectors, abs=1e-3)


@pytest.mark.parametrize("n_values", [2, 50], ids=["a genre", "an author"])
def test_attributes_predict_items_without_ratings(n_values):
    random = np.random.default_rng(0)
    values = np.arange(ITEMS, dtype="i4") % n_values
    effects = random.permutation(np.linspace(-1, 1, n_values))
    scores = effects[values] + random.normal(0, 0.3, (USERS, ITEMS))
    chosen, new = random.random(scores.shape) < 0.1, np.arange(ITEMS) >= 150
    per_value = (np.zeros(n_values, "i4"), np.full(n_values, np.nan, "f4"))
    attributes = Attributes(np.arange(ITEMS + 1), values, *per_value, ["maker"])
    data, test = training(rate(chosen & ~new, scores)), rate(chosen & new, scores)
    plain = train(data, QUICK)
    informed = train(replace(data, attributes={"item": attributes}.get), QUICK)
    assert (plain.used_attributes, informed.used_attributes) == (False, True)
    assert rmse(informed, test) < 0.4 < 0.6 < rmse(plain, test)


def test_an_unknown_user_resembles_the_raters_of_the_item():
    """Harsh users mostly rate even items and kind users odd ones, though all items are alike."""
    random = np.random.default_rng(0)
    kind = np.arange(2000)[:, None] % 2
    scores = 2.0 + 2 * kind + random.normal(0, 0.3, (2000, 20))
    chosen = random.random(scores.shape) < np.where(kind == np.arange(20) % 2, 0.6, 0.1)
    ratings = rate(chosen, scores)
    fitted = train(training(ratings, 2000, 20), QUICK)
    item_means = np.bincount(ratings.items, ratings.values) / np.bincount(ratings.items)
    assert served(fitted, fitted.item_bias) == pytest.approx(item_means, abs=0.35)
    assert rmse(fitted, rate(~chosen & chosen.any(axis=1)[:, None], scores)) < 0.45


@pytest.mark.parametrize(
    "scores",
    [[[5, 4, 1], [5, 5, 2], [4, 0, 1]], [[5, 3, 1]], [[5, 0, 1], [0, 0, 0]], [[5e6, 0, 1e-3]]],
    ids=["eight ratings", "one user", "an empty row", "a vast scale"],
)
def test_a_handful_of_ratings_gives_sensible_values(scores):
    scores = np.array(scores)
    data = training(rate(scores > 0, scores), *scores.shape)
    found = predict(train(data, Options()), rate(scores >= 0, scores)).reshape(scores.shape)
    assert ((data.scale.low <= found) & (found <= data.scale.high)).all()
    assert found[0, 0] > found[0, 2]


def test_constant_ratings_give_the_constant():
    fitted = train(training(rate(np.eye(3) > 0, np.full((3, 3), 4)), 3, 3), Options())
    assert (fitted.offset, fitted.user_bias.any(), fitted.item_bias.any()) == (4, False, False)


@pytest.mark.parametrize("options", [{"factors": 0}, {"factors": 256}, {"sweeps": 0}])
def test_options_are_checked(options):
    with pytest.raises(OptionError, match=next(iter(options))):
        Options(**options)
