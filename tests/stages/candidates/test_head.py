import numpy as np

from recsql.stages.candidates import head
from tests.stages.candidates.shops import planted


def overlap_of(table):
    picks = (table > 0).astype(np.float32)
    return picks.T @ picks


def test_each_column_is_a_ridge_regression_on_the_other_items():
    overlap = overlap_of(planted(100, 30))
    penalised = overlap + np.diag(head.penalties(overlap.diagonal(), 7))

    weights, unexplained = head.regression(overlap, 7)

    assert not weights.diagonal().any()
    for item in range(30):
        others = np.delete(np.arange(30), item)
        expected = np.linalg.solve(penalised[np.ix_(others, others)], overlap[others, item])
        np.testing.assert_allclose(weights[others, item], expected, atol=1e-6)
        left = penalised[item, item] - expected @ overlap[others, item]
        np.testing.assert_allclose(unexplained[item], left, rtol=1e-4)


def test_tastes_recover_planted_groups():
    left, right = head.tastes(overlap_of(planted(1000, 100, own=0.4)), 50, 6)

    closest = np.argsort(-(left @ right), axis=1)[:, :10]

    assert np.all(closest % 5 == np.arange(100)[:, None] % 5)


def test_no_likes_give_no_weights():
    nothing = np.zeros((5, 5), np.float32)

    assert not head.regression(nothing, 1)[0].any()
    assert not np.matmul(*head.tastes(nothing, 1, 3)).any()


def test_refitted_links_give_histories_closer_sums_than_cut_ones():
    picks = (planted(1000, 100) > 0).astype(np.float32)
    learnt = head.learn(picks.T @ picks, 50, 6)
    targets, sources = np.nonzero(np.abs(learnt.weights.T) > np.quantile(learnt.weights, 0.9))
    cut, refitted = np.zeros((2, 100, 100), np.float32)
    cut[sources, targets] = learnt.weights[sources, targets]

    refitted[sources, targets] = head.refitted(learnt, sources.astype("i4"), targets.astype("i4"))

    errors = [np.linalg.norm(picks @ (links - learnt.weights)) for links in (refitted, cut)]
    assert errors[0] < 0.95 * errors[1]


def test_an_item_outside_is_regressed_on_its_sources_in_the_head():
    overlap = overlap_of(planted(300, 30))
    learnt = head.learn(overlap[:20, :20].copy(), 50, 6)
    sources, others = np.int32([0, 5, 10, 1, 6]), np.int32([20, 20, 20, 26, 26])

    weights = head.regressed(learnt, sources, others, overlap[sources, others])

    for item in (20, 26):
        own = sources[others == item]
        penalised = overlap[np.ix_(own, own)] + np.diag(learnt.penalties[own])
        expected = np.linalg.solve(penalised, overlap[own, item])
        np.testing.assert_allclose(weights[others == item], expected, atol=1e-5)
