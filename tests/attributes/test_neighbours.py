import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recsql.attributes import attribute_neighbours, neighbours, search
from recsql.runtime.threads import limit_threads
from tests.attributes.objects import N_OBJECTS, any_rows, as_arrays, books, similarity_matrix

any_flags = st.none() | st.lists(st.booleans(), min_size=N_OBJECTS, max_size=N_OBJECTS).map(
    np.array
)


def assert_true_to(found, matrix):
    """Each neighbour is another object, listed once, with its true similarity, best first."""
    for row, (index, weight) in enumerate(zip(*found, strict=True)):
        used = index[index >= 0]
        assert row not in used and len(set(used)) == len(used)
        assert weight[: len(used)] == pytest.approx(matrix[row, used], abs=1e-5)
        assert np.array_equal(weight > 0, index >= 0) and np.all(np.diff(weight) <= 0)


def assert_best_of(found, matrix):
    assert_true_to(found, matrix)
    best = -np.sort(-matrix.clip(0))[:, : found.index.shape[1]]
    assert found.weight == pytest.approx(best, abs=1e-5)


@given(any_rows, st.integers(1, N_OBJECTS), any_flags, any_flags, st.sampled_from([0, 2, 512]))
def test_equal_to_the_macro(rows, k, candidates, askers, tabled):
    matrix = similarity_matrix(rows)
    if candidates is not None:
        matrix[:, ~candidates] = 0
    if askers is not None:
        matrix[~askers] = 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "TABLED_VALUES", tabled)
        found = attribute_neighbours(as_arrays(rows), "coupled", k, 0, candidates, askers)
    assert_best_of(found, matrix)


@pytest.mark.parametrize("measure", ["pearson", "cosine", "jaccard"])
@given(any_rows)
def test_one_hot_measures(measure, rows):
    attributes = as_arrays(rows)
    vectors = np.zeros((N_OBJECTS, attributes.n_values))
    vectors[attributes.owners(), attributes.values] = 1
    if measure == "pearson":
        vectors -= vectors.mean(axis=1, keepdims=True)
    dots = vectors @ vectors.T
    sizes = dots.diagonal()
    union = sizes + sizes[:, None] - dots
    scale = union if measure == "jaccard" else np.sqrt(np.outer(sizes, sizes))
    matrix = np.divide(dots, scale, out=np.zeros_like(dots), where=scale > 0)
    np.fill_diagonal(matrix, 0)
    assert_best_of(attribute_neighbours(attributes, measure, 4, 0), matrix)


@pytest.mark.parametrize("with_own_value", [False, True])
def test_ties_spread_over_all_objects(with_own_value):
    rows = [(number, "colour", "red") for number in range(500)]
    rows += [(number, "serial", str(number)) for number in range(500) if with_own_value]
    first, second = (
        attribute_neighbours(as_arrays(rows, 500), "coupled", 10, seed).index for seed in (1, 2)
    )
    assert np.bincount(first.ravel()).max() < 30
    assert np.mean(first == second) < 0.1


@pytest.mark.parametrize("measure", ["coupled", "jaccard"])
@pytest.mark.parametrize("candidates", [None, np.arange(3000) % 3 == 0])
def test_the_search_among_many_profiles_loses_little(measure, candidates, monkeypatch):
    attributes = as_arrays(books(3000), 3000)
    exact = attribute_neighbours(attributes, measure, 10, 0, candidates)
    monkeypatch.setattr(search, "EXACT_PROFILES", 0)
    monkeypatch.setattr(search, "EXACT_PAIRS", 0)
    found = []
    for threads in (1, 2):
        with limit_threads(threads):
            found.append(attribute_neighbours(attributes, measure, 10, 0, candidates))
    assert np.array_equal(found[0].index, found[1].index)
    assert np.all(found[0].weight <= exact.weight + 1e-6)
    assert found[0].weight.sum() > 0.98 * exact.weight.sum()
    assert candidates is None or candidates[found[0].index].all()


def test_the_search_among_many_profiles_gives_true_similarities(monkeypatch):
    monkeypatch.setattr(search, "EXACT_PROFILES", 0)
    monkeypatch.setattr(search, "EXACT_PAIRS", 0)
    monkeypatch.setattr(neighbours, "TABLED_VALUES", 8)
    rows = books(300)
    found = attribute_neighbours(as_arrays(rows, 300), "coupled", 5, 0)
    assert (found.index >= 0).all()
    assert_true_to(found, similarity_matrix(rows, 300))
