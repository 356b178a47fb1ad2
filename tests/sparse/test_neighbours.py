import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recsql.sparse import correlations, neighbours
from recsql.sparse.matrix import LocalMatrix
from recsql.sparse.neighbours import pearson_between, pearson_neighbours
from tests.planted import planted_groups, training_of
from tests.sql.test_similarity import connection_with

CELLS = st.dictionaries(
    st.tuples(st.integers(0, 9), st.integers(0, 7)),
    st.sampled_from([-10.0, 0.0, 0.1, 1.0, 3.5, 5.0]),
    min_size=20,
)


def weights_of(found):
    rows, places = np.nonzero(found.index >= 0)
    pairs = zip(rows.tolist(), found.index[rows, places].tolist(), strict=True)
    return dict(zip(pairs, found.weight[rows, places].tolist(), strict=True))


@pytest.fixture(scope="module")
def matrix():
    return training_of(planted_groups([60, 60], n_items=80, each=10)[0]).by_user


@given(CELLS, st.sampled_from(["user", "item"]), st.sampled_from([0, 25]))
def test_the_kernel_equals_the_macro(cells, side, shrinkage):
    rows = [(*cell, rating) for cell, rating in cells.items()]
    pairs = connection_with(rows).sql(f"FROM recsql.{side}_pcc('ratings') WHERE pcc IS NOT NULL")
    expected = {}
    for a, b, common, pcc in pairs.fetchall():
        expected[a, b] = expected[b, a] = pcc * common / (common + shrinkage)
    found = pearson_neighbours(training_of(rows).matrix(side), 99, shrinkage, positive=False)
    assert weights_of(found) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("k", [1, 2, 7])
def test_the_best_come_first_and_ties_go_to_the_lower_row(matrix, k):
    everyone = weights_of(pearson_neighbours(matrix, 999, positive=False))
    found = pearson_neighbours(matrix, k)
    for row, index in enumerate(found.index):
        ranked = sorted(
            (-weight, b) for (a, b), weight in everyone.items() if a == row and weight > 0
        )
        assert index.tolist() == ([b for _, b in ranked] + [-1] * k)[:k]
    assert not found.weight[found.index < 0].any()


def test_uncentred_weights_are_cosines_over_the_common_columns():
    rows = [(0, 0, 1), (0, 1, 2), (0, 2, 9), (1, 0, 2), (1, 1, 1)]
    found = pearson_neighbours(training_of(rows).by_user, 1, 2, centred=False)
    assert found.weight.ravel() == pytest.approx([0.8 / 2] * 2)


def test_a_long_constant_row_has_no_neighbour():
    rows = [(user, item, 0.1 + user * item % 3) for user in (0, 1) for item in range(100_000)]
    assert not weights_of(pearson_neighbours(training_of(rows).by_user, 1, positive=False))


def test_shards_change_nothing(matrix):
    (whole,) = matrix.shards()
    cuts = [(0, 50), (50, 50), (50, 120)]
    pieces = LocalMatrix([whole.slice(*cut) for cut in cuts], matrix.n_columns)
    assert weights_of(pearson_neighbours(pieces, 5, 10)) == weights_of(
        pearson_neighbours(matrix, 5, 10)
    )


def test_past_the_budget_only_the_fullest_rows_are_neighbours(matrix, monkeypatch):
    exact = weights_of(pearson_neighbours(matrix, 999))
    monkeypatch.setattr(neighbours, "FREE_STEPS", 0)
    monkeypatch.setattr(neighbours, "STEPS_PER_ENTRY", 10)
    capped = weights_of(pearson_neighbours(matrix, 999))
    used = sorted({b for _, b in capped})
    assert capped == {pair: weight for pair, weight in exact.items() if pair[1] in used}
    assert matrix.counts[used].min() >= np.delete(matrix.counts, used).max()


def test_pearson_between_equals_the_search(matrix):
    (whole,) = matrix.shards()
    found = pearson_between(whole.slice(10, 120), whole.slice(0, 10), matrix.n_columns)
    everyone = weights_of(pearson_neighbours(matrix, 999, positive=False))
    pairs = zip(found.rows().tolist(), found.columns.tolist(), strict=True)
    expected = {(a, b): weight for (a, b), weight in everyone.items() if b < 10 <= a}
    assert dict(zip(pairs, found.values.tolist(), strict=True)) == expected


@pytest.mark.parametrize("steps_per_entry", [10, 10_000])
def test_the_search_in_sql_equals_the_kernels(matrix, steps_per_entry, monkeypatch):
    for module in (neighbours, correlations):
        monkeypatch.setattr(module, "FREE_STEPS", 0)
        monkeypatch.setattr(module, "STEPS_PER_ENTRY", steps_per_entry)
    monkeypatch.setattr(correlations, "PAIRS_PER_QUERY", 1000)
    (whole,) = matrix.shards()
    pieces = LocalMatrix([whole.slice(*cut) for cut in [(0, 50), (50, 50), (50, 120)]], 80)
    found = correlations.sql_neighbours(pieces, 7, 10)
    expected = pearson_neighbours(matrix, 7, 10, positive=False)
    assert weights_of(found) == pytest.approx(weights_of(expected), abs=1e-6)
