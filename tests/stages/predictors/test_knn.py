import numpy as np
import pytest

from recsql.errors import OptionError
from recsql.stages.predictors import knn
from tests.planted import planted_groups, training_of

ROWS, GROUP = planted_groups([100, 100], n_items=120)


def test_a_users_neighbours_share_their_taste():
    vote = knn.train("user", training_of(ROWS), knn.Options(neighbours=10)).vote
    assert (vote.side, vote.centred, vote.neighbours.index.shape) == ("user", True, (200, 10))
    assert np.mean(GROUP[vote.neighbours.index] == GROUP[:, None]) > 0.95


def test_the_strong_form_keeps_a_short_list_of_positive_weights():
    vote = knn.train("item", training_of(ROWS), knn.Options()).vote
    index, weight = vote.neighbours
    assert (vote.side, index.shape) == ("item", (120, knn.NEIGHBOURS))
    assert np.array_equal(weight > 0, index >= 0)


def test_the_papers_form_keeps_every_plain_correlation_and_the_biases():
    fitted = knn.train("item", training_of(ROWS), knn.Options(form="paper"))
    index, weight = fitted.vote.neighbours
    assert (fitted.vote.centred, index.shape) == (False, (120, 119))
    assert (weight.min(), weight.max()) == (-1, 1)
    assert fitted.item_bias.std() > 0.3


@pytest.mark.parametrize("form", ["strong", "paper"])
@pytest.mark.parametrize("rating", [0.1, 3])
def test_equal_ratings_give_no_neighbours(form, rating):
    data = training_of([(user, item, rating) for user, item, _ in ROWS])
    index, weight = knn.train("item", data, knn.Options(form=form)).vote.neighbours
    assert (index == -1).all() and not weight.any()


@pytest.mark.parametrize("options", [{"form": "weak"}, {"neighbours": 0}, {"shrinkage": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(OptionError):
        knn.Options(**options)
