from dataclasses import replace

import numpy as np
import pytest

from recsql.runtime.threads import limit_threads
from recsql.stages.candidates import overlaps, train
from recsql.stages.candidates.settings import by_rule
from tests.planted import STARS
from tests.stages.candidates.shops import link_tables, lists, planted, relevance, training

EIGHT_RATINGS = [[5, 3, 0, 0], [4, 2, 5, 0], [0, 1, 4, 2]]
TABLES = {
    "eight ratings": EIGHT_RATINGS,
    "one rating": [[5]],
    "empty rows": [[0, 0, 0], [0, 5, 4], [0, 4, 0]],
    "nothing liked": np.full((6, 5), 3),
    "nothing shared": 5 * np.eye(30),
    "head and tail": planted(300, 1000, own=0.05),
}


@pytest.mark.parametrize("scale", [STARS, None], ids=["ratings", "purchases"])
@pytest.mark.parametrize("name", TABLES)
def test_any_data_gives_a_sound_ranker(name, scale):
    data = training(TABLES[name], scale)

    ranker = train(data, None)

    sources = np.repeat(np.arange(data.n_items), np.diff(ranker.indptr))
    assert len(set(zip(sources, ranker.linked, strict=True))) == len(sources) <= 200 * data.n_items
    assert np.all(sources != ranker.linked)
    numbers = ranker.weight, ranker.liked_weight, ranker.popularity, ranker.similar.weight
    assert all(array.dtype == np.float32 and np.isfinite(array).all() for array in numbers)
    assert np.all(ranker.popularity > 0)
    index, similarity = ranker.similar
    assert index.shape == (data.n_items, 20)
    assert np.all(index != np.arange(data.n_items)[:, None])
    assert np.array_equal(index >= 0, similarity > 0)
    assert np.all(np.diff(similarity) <= 0) and similarity.max() <= 1


def test_eight_ratings_give_similar_items_and_personal_lists():
    ranker = train(training(EIGHT_RATINGS), None)

    assert ranker.similar.index[0, :3].tolist() == [1, 2, -1]
    assert relevance([[0, 0, 0, 5]], ranker)[0, :3].argmax() == 2
    assert relevance([[5, 0, 0, 0]], ranker)[0, 2] > 10 * ranker.popularity[2]


def test_popularity_counts_likes_then_dislikes():
    table = [[5, 5, 5, 0, 1], [5, 0, 1, 0, 1], [0, 0, 1, 0, 1]]

    assert np.all(np.diff(train(training(table), None).popularity) < 0)


@pytest.mark.parametrize("n_users", [4, 200])
def test_opposite_tastes_get_opposite_relevance(n_users):
    table = np.where(np.arange(n_users)[:, None] % 2 == np.arange(10) % 2, 5, 1)
    newcomers = np.c_[table[:2, :4], np.zeros((2, 6))]

    scores = relevance(newcomers, train(training(table), None))[:, 4:]

    assert scores[0, ::2].min() > scores[0, 1::2].max()
    assert scores[1, 1::2].min() > scores[1, ::2].max()


@pytest.mark.parametrize("scale", [STARS, None], ids=["ratings", "purchases"])
@pytest.mark.parametrize("largest_head", [10, 7000], ids=["tail", "head"])
def test_lists_and_similar_items_recover_planted_groups(monkeypatch, scale, largest_head):
    monkeypatch.setattr(overlaps, "LARGEST_HEAD", largest_head)
    data = training(planted(800, 300), scale)

    ranker = train(data, train(data.hold_out(0.1), None))

    index, weight = lists(data, ranker, 10)
    assert np.mean(index % 5 == np.arange(800)[:, None] % 5) > 0.95
    assert 0.03 < weight.mean() < 1
    assert np.mean(ranker.similar.index[:, :10] % 5 == np.arange(300)[:, None] % 5) > 0.95


def test_an_item_that_everyone_rated_is_not_similar_to_everything():
    table = planted(800, 100, own=0.4)
    table[:, 0] = 3

    assert np.mean(train(training(table), None).similar.index[:, 0] == 0) < 0.05


def test_tuning_leans_on_popularity_when_histories_say_nothing():
    data = training(planted(1500, 200, own=0.15, other=0.15), None).hold_out(0.2)

    tuned, rule = train(data, None), train(replace(data, held_out=None), None)

    def hits(ranker):
        return np.sum(data.held_out.items == lists(data, ranker, 10)[0][data.held_out.users].T)

    assert rule.settings == by_rule(data)._asdict()
    assert tuned.settings["popularity"] > rule.settings["popularity"]
    assert hits(tuned) > hits(rule)


def test_the_last_round_keeps_the_settings_of_the_first():
    data = training(planted(200, 50))
    first = train(data, None)
    stiffer = replace(first, settings=first.settings | {"penalty": 1e5, "taste_share": 0.0})

    final = train(data, stiffer)

    assert final.settings == stiffer.settings
    assert np.abs(final.weight).max() < np.abs(first.weight).max() / 100


def test_threads_change_nothing():
    data = training(planted(2000, 400, own=0.6, other=0.05)).hold_out(0.1)
    assert len(data.by_item.shards()) > 1

    with limit_threads(1):
        one = train(data, None)
    with limit_threads(2):
        two = train(data, None)

    assert one.settings == two.settings
    np.testing.assert_array_equal(one.similar.index, two.similar.index)
    np.testing.assert_array_equal(link_tables(one), link_tables(two))
