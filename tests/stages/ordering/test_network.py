import numpy as np
import pytest

from recsql.stages.ordering.network import Examples, train


def lists_by(logit, n_lists):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(n_lists, 10, 2)).astype(np.float32)
    picked = (logit(features[..., 0], features[..., 1]) + rng.gumbel(size=(n_lists, 10))).argmax(1)
    wanted = np.eye(10, dtype=np.float32)[picked].ravel()
    levels = np.zeros(n_lists, np.float32)
    return Examples(np.full(n_lists, 10), levels, features.reshape(-1, 2), wanted, 0 * wanted)


def relevance(network, features):
    units = features @ network.hidden[:, :-1].T + network.hidden[:, -1]
    return np.exp(units.clip(0) @ network.output)


def test_many_lists_recover_planted_weights_and_few_keep_the_usual_ones():
    many, few = (
        train(lists_by(lambda x, y: 1.5 * x - y, count), np.array([0.5, 0.5]), 0, units=0)
        for count in (6000, 3)
    )
    assert many.linear == pytest.approx([1.5, -1], abs=0.1)
    assert few.linear == pytest.approx([0.5, 0.5], abs=0.25)


def test_the_hidden_units_learn_an_interaction_and_scores_are_chances():
    examples = lists_by(lambda x, y: 2 * x * y, 4000)
    network = train(examples, np.zeros(2), 0)
    alike, unlike = relevance(network, np.array([[[1.0, 1], [-1, -1]], [[1, -1], [-1, 1]]]))
    assert alike.min() > 10 * unlike.max()
    totals = relevance(network, examples.features).reshape(-1, 10).sum(axis=1)
    assert 0.5 < np.median(totals) < 2
