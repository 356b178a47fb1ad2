import duckdb
import numpy as np
import pytest

from recsql.udfs import spectral


@pytest.fixture
def con():
    con = duckdb.connect()
    spectral.register(con)
    spectral.register(con)
    return con


def embedded(con, *arguments):
    return con.execute("SELECT recsql_spectral_embedding(?, ?, ?, ?, ?)", arguments).fetchall()[0][
        0
    ]


def test_it_equals_a_dense_svd(con):
    rng = np.random.default_rng(0)
    graph = rng.normal(size=(90, 3)) @ rng.normal(size=(3, 60)) * (rng.random((90, 60)) < 0.4)
    rows, columns = np.nonzero(graph)
    edges = (7 * rows - 50, 10**12 + columns, graph[rows, columns])
    points = embedded(con, *(part[::-1].tolist() for part in edges), 3, 0)
    across, down = np.abs(graph).sum(axis=1), np.abs(graph).sum(axis=0)
    left, values, _ = np.linalg.svd(
        graph / np.sqrt(np.outer(across + across.mean(), down + down.mean()))
    )
    assert [point["id"] for point in points] == list(range(-50, 580, 7))
    found = np.array([point["coordinates"] for point in points])
    assert np.abs(found) == pytest.approx(np.abs(left[:, :3] * values[:3]), abs=1e-4)


def test_each_group_of_a_query_gets_its_own_embedding(con):
    query = """
        SELECT len(recsql_spectral_embedding(list(i), list(i % 3), list(1), 2, 0))
        FROM range(10) AS t (i) GROUP BY i < 4 ORDER BY 1
    """
    assert con.sql(query).fetchall() == [(4,), (6,)]


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        (([], [], []), {}),
        (([1], [1], [0]), {1: [0, 0]}),
        (([1, 2, None], [1, 1, 1], [1, None, 1]), {1: [0.5, 0]}),
    ],
)
def test_graphs_with_too_little_in_them(con, edges, expected):
    found = {point["id"]: point["coordinates"] for point in embedded(con, *edges, 2, 0)}
    assert found == {key: pytest.approx(point, abs=1e-6) for key, point in expected.items()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [1], [1], 2, 0), "same length"),
        (([1], [1], [float("inf")], 2, 0), "finite weights"),
        (([1], [1], [1], 0, 0), "1 to 1000 dimensions"),
    ],
)
def test_bad_arguments_are_named(con, arguments, message):
    with pytest.raises(duckdb.Error, match=message):
        embedded(con, *arguments)
