import numpy as np
import pytest

from recsql.stages.candidates import train
from recsql.stages.training import Scale
from tests.realdata import dataset
from tests.stages.candidates.shops import lists, training


@pytest.mark.parametrize(
    ("name", "file", "scale", "to_beat"),
    [
        ("ml-100k", "u.data", Scale(1, 5, 4), 0.371),
        ("filmtrust", "ratings.txt", Scale(0.5, 4, 3.5), 0.482),
    ],
)
def test_ndcg_beats_tuned_ease(name, file, scale, to_beat):
    rows = np.loadtxt(dataset(name) / file)
    users, items = rows[:, :2].T.astype(int)
    is_test = np.arange(1, len(rows) + 1) % 5 == 0
    tables = np.zeros((2, users.max() + 1, items.max() + 1), np.float32)
    tables[is_test.astype(int), users, items] = rows[:, 2]
    data, liked = training(tables[0], scale), tables[1] >= scale.liked_from

    index, _ = lists(data, train(data, train(data.hold_out(0.1), None)), 10)

    judged = liked.any(axis=1) & tables[0].any(axis=1)
    discount = 1 / np.log2(np.arange(10) + 2)
    gain = np.take_along_axis(liked, index, axis=1)[judged] @ discount
    ideal = np.cumsum(discount)[np.minimum(liked[judged].sum(axis=1), 10) - 1]
    assert np.mean(gain / ideal) > to_beat
