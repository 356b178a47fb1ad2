import numpy as np
import pytest
from hypothesis import given

from recsql.attributes import coupled_embedding, embedding
from tests.attributes.objects import N_OBJECTS, any_rows, as_arrays, books, similarity_matrix


def centred_similarity(rows, n_objects):
    """For single values. The macro gives no diagonal, where intra is n / (n + 2) and inter 1."""
    matrix = similarity_matrix(rows, n_objects)
    attributes = as_arrays(rows, n_objects)
    holders = np.bincount(attributes.values)[attributes.values]
    np.fill_diagonal(matrix, np.bincount(attributes.owners(), holders / (holders + 2), n_objects))
    described = np.diff(attributes.indptr) > 0
    centring = np.diag(described) - np.outer(described, described) / described.sum()
    return centring @ matrix @ centring


@given(any_rows)
def test_enough_dimensions_give_the_centred_similarity(rows):
    rows = list({row[:2]: row for row in rows}.values())
    vectors = coupled_embedding(as_arrays(rows), 12, 0)
    assert vectors @ vectors.T == pytest.approx(centred_similarity(rows, N_OBJECTS), abs=1e-3)


def test_sets_of_values_are_embedded_as_the_macro_weighs_them():
    sets = ["xy", "xy", "x", "x", "yz", "yz"]
    rows = [(number, "tag", tag) for number, tags in enumerate(sets) for tag in tags]
    rows += [(number, "size", "big" if number < 4 else "small") for number in range(6)]
    matrix = similarity_matrix(rows, 7)
    vectors = coupled_embedding(as_arrays(rows, 7), 8, 0)
    distance = matrix[0, 1] + matrix[2, 3] - 2 * matrix[0, 2]
    assert np.sum((vectors[0] - vectors[2]) ** 2) == pytest.approx(distance, abs=1e-4)
    assert not vectors[6].any()


@pytest.mark.parametrize("landmarks", [40, 256])
def test_few_dimensions_are_nearly_the_best_possible(landmarks, monkeypatch):
    monkeypatch.setattr(embedding, "LANDMARKS", landmarks)
    rows = books(400)
    wanted = centred_similarity(rows, 400)
    vectors = coupled_embedding(as_arrays(rows, 400), 8, 0)
    assert vectors.shape == (400, 8) and vectors.dtype == np.float32
    assert np.all(np.diff(vectors.var(axis=0)) <= 0)
    least_error = np.linalg.norm(np.linalg.eigvalsh(wanted)[:-8])
    assert np.linalg.norm(vectors @ vectors.T - wanted) < 1.05 * least_error


def test_identical_objects_need_no_dimension():
    assert coupled_embedding(as_arrays([(n, "A", "x") for n in range(5)], 5), 8, 0).shape == (5, 0)
