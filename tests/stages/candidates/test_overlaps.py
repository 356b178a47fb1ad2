import numpy as np
import pytest

from recsql.sparse import matrix
from recsql.stages.candidates import overlaps
from tests.stages.candidates.shops import overlaps_of, planted


@pytest.mark.parametrize("own", [0.01, 0.3])
def test_overlaps_match_the_matrix_product(own):
    table = planted(200, 500, own=own, other=own / 10)
    lengths = (table > 0).sum(axis=1)
    weight = np.maximum(lengths, 1) ** -0.5
    weight /= np.average(weight, weights=lengths)
    exact = np.array([(signal.T * weight) @ signal for signal in (table > 0, table >= 4)])
    norm = np.sqrt(exact.sum(axis=0).diagonal() + overlaps.SIMILARITY_SHRINKAGE)
    cosine = exact.sum(axis=0) / np.outer(norm, norm) * (1 - np.eye(500))

    counted = overlaps_of(table)

    head, pairs = counted.head, counted.pairs
    np.testing.assert_allclose(counted.own, exact.diagonal(axis1=1, axis2=2), rtol=1e-5)
    np.testing.assert_allclose(counted.dense, exact[:, head][:, :, head], rtol=1e-5)
    np.testing.assert_allclose(pairs.overlap, exact[:, pairs.sources, pairs.targets], rtol=1e-5)
    for item, row in enumerate(cosine):
        room = min(overlaps.FEWEST_PAIRS * np.count_nonzero(table[:, item]), overlaps.MOST_PAIRS)
        best = np.sort(row[row > 0])[::-1][:room]
        np.testing.assert_allclose(pairs.similarity[pairs.sources == item], best, rtol=1e-5)


def test_shards_change_nothing(monkeypatch):
    at_once = overlaps_of(planted(200, 500))
    monkeypatch.setattr(matrix, "shard_bounds", lambda rows: np.array([0, 0, 7, 150, len(rows)]))

    in_pieces = overlaps_of(planted(200, 500))

    np.testing.assert_array_equal(in_pieces.dense, at_once.dense)
    for column, expected in zip(in_pieces.pairs, at_once.pairs, strict=True):
        np.testing.assert_array_equal(column, expected)


def test_only_over_long_histories_are_sampled():
    table = np.zeros((2, 50_000))
    table[0, 100:], table[1, :100] = 5, 5

    counted = overlaps_of(table).own[0] > 0

    assert counted[:100].all()
    assert overlaps.LONGEST_HISTORY / 2 < counted[100:].sum() <= overlaps.LONGEST_HISTORY


@pytest.mark.parametrize(
    ("counts", "size"),
    [
        ([3, 0, 1], 2),  # every rated item of a small catalogue
        ([1] * 8000, 400),  # the smallest head, for rarely rated items
        ([100] * 10_000, 5000),  # the largest for a million ratings
        ([1000] * 300_000, overlaps.LARGEST_HEAD),
    ],
)
def test_the_head_follows_the_data(counts, size):
    assert len(overlaps.most_rated(np.array(counts))) == pytest.approx(size, rel=0.01)
