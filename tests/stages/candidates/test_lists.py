import numpy as np
import pytest

from recsql.stages.candidates import Ranker
from tests.stages.candidates.shops import lists, relevance, training


def random_ranker(random, n_items, density):
    """Few distinct weights, all exact in binary, so that ties and sums of 0 are common."""
    sources, targets = (random.random((n_items, n_items)) < density).nonzero()
    weights = random.integers(-2, 4, (2, len(targets))).astype(np.float32) / 8
    popularity = random.integers(1, 5, n_items).astype(np.float32) / 16
    indptr = np.searchsorted(sources, np.arange(n_items + 1))
    return Ranker(indptr, targets.astype(np.int32), *weights, popularity, None, {})


@pytest.mark.parametrize("size", [1, 7, 80])
@pytest.mark.parametrize("density", [0, 0.02, 0.5])
def test_a_shortlist_is_the_top_of_the_formula(size, density):
    random = np.random.default_rng(size)
    table = random.integers(1, 6, (40, 60)) * (
        random.random((40, 60)) < random.random((40, 1)) ** 2
    )
    table[0], table[1] = 0, 5
    ranker = random_ranker(random, 60, density)

    index, weight = lists(training(table), ranker, size)

    for user, scores in enumerate(relevance(table, ranker)):
        unrated = np.flatnonzero(table[user] == 0) if table[user].any() else []
        best = sorted(unrated, key=lambda item: (-scores[item], item))[:size]
        padding = size - len(best)
        assert index[user].tolist() == best + [-1] * padding
        assert weight[user].tolist() == [scores[item] for item in best] + [0] * padding


def test_weights_add_up_in_double_precision():
    weight = np.array([2**25, 1, -(2**25)], np.float32)
    links = np.array([0, 1, 2, 3, 3]), np.full(3, 3, np.int32), weight, np.zeros_like(weight)
    ranker = Ranker(*links, np.full(4, 0.5, np.float32), None, {})

    assert lists(training([[1, 1, 1, 0]]), ranker, 1)[1].tolist() == [[1.5]]
