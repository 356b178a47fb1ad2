from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recsql.runtime.sqlfiles import script

TABLE_1 = Path(__file__).parents[2] / "data" / "cbcf_table_1.csv"
COUNTS = "tp, fp, fn, tn"


@pytest.fixture(scope="module")
def con():
    con = duckdb.connect()
    con.execute(script("install"))
    con.read_csv(TABLE_1).create("table_1")
    con.execute("CREATE TABLE grid_1 AS FROM recsql.threshold_grid('table_1')")
    return con


@pytest.mark.parametrize(
    ("cell", "expected"),
    [((4.0, 4.0, 1.0), (2, 1, 3, 2, 2 / 3, 2 / 5)), ((4.5, 3.5, 3.0), (4, 1, 1, 2, 4 / 5, 4 / 5))],
)
def test_table_1_of_the_paper(con, cell, expected):
    query = (
        f'SELECT {COUNTS}, "precision", recall FROM grid_1 WHERE (alpha, beta, gamma) = (?, ?, ?)'
    )
    assert con.execute(query, cell).fetchall() == [expected]


@pytest.mark.parametrize(
    ("predicted", "average", "passes"),
    [
        (4.5, None, True),
        (4.4, None, False),
        (3.5, 3.0, True),
        (3.5, 2.9, False),
        (3.4, 5.0, False),
        (None, 5.0, False),
    ],
)
def test_gate_is_inclusive_and_penalises_a_missing_average(con, predicted, average, passes):
    query = "SELECT recsql.gate(?::DOUBLE, ?::DOUBLE, 4.5, 3.5, 3.0)"
    assert con.execute(query, [predicted, average]).fetchall() == [(passes,)]


@given(
    seed=st.integers(0, 999),
    kind=st.sampled_from(["DOUBLE", "FLOAT", "DECIMAL(9, 4)"]),
    scale=st.sampled_from([(1, 2, 0.1), (3, 4, 0.1), (-10, 10, 2.5), (0.5, 4, 0.35), (0, 1, 0.3)]),
)
def test_grid_equals_a_brute_force_count(con, seed, kind, scale):
    low, high, step = scale
    rng = np.random.default_rng(seed)

    def values():
        on_edges = np.round(low + step * rng.integers(-2, (high - low) / step + 3, 60), 10)
        nudged = np.nextafter(on_edges, on_edges + rng.integers(-1, 2, 60))
        return pl.Series(np.r_[nudged, rng.uniform(low, high, 20)]).scatter(rng.integers(80), None)

    con.register("drawn", pl.DataFrame({"p": values(), "a": values(), "r": values()}))
    con.execute(
        f"CREATE OR REPLACE TABLE scored AS SELECT p::{kind} AS predicted_rating, "
        f"a::{kind} AS cluster_average, r::{kind} AS rating FROM drawn"
    )
    liked_from = low + 2 * step
    con.execute(
        "CREATE OR REPLACE TABLE grid AS FROM recsql.threshold_grid('scored', ?, ?, ?, ?)",
        [round(liked_from, 10), *scale],
    )
    brute = con.execute(f"""
        SELECT alpha, beta, gamma,
            count_if(shown AND liked), count_if(shown AND NOT liked),
            count_if(NOT shown AND liked), count_if(NOT shown AND NOT liked)
        FROM (
            SELECT *, rating >= {liked_from:.10f} AS liked,
                recsql.gate(predicted_rating, cluster_average, alpha, beta, gamma) AS shown
            FROM grid, scored WHERE rating IS NOT NULL
        ) GROUP BY ALL ORDER BY ALL""").fetchall()
    assert (
        con.execute(f"SELECT alpha, beta, gamma, {COUNTS} FROM grid ORDER BY ALL").fetchall()
        == brute
    )
    edges = int((high - low) / step + 1e-9) + 1
    assert len(brute) == edges * edges * (edges + 1) // 2


@pytest.mark.parametrize("kind", ["FLOAT", "DOUBLE"])
def test_a_value_on_an_edge_reaches_it(con, kind):
    query = f"""
        WITH one (predicted_rating, cluster_average, rating) AS (
            VALUES (3.3::{kind}, 3.3::{kind}, 5)
        )
        SELECT round(max(beta)::DOUBLE, 3), round(max(gamma)::DOUBLE, 3)
        FROM recsql.threshold_grid('one') WHERE tp = 1 AND alpha = 5"""
    assert con.execute(query).fetchall() == [(3.3, 3.3)]


@pytest.mark.parametrize(
    ("arguments", "best"),
    [
        ("", "max(f1)"),
        (", min_precision := 0.9", 'max(recall) FILTER ("precision" >= 0.9)'),
        (", 'f1', min_precision := 0.9", 'max(f1) FILTER ("precision" >= 0.9)'),
        (", min_recall := 0.8", 'max("precision") FILTER (recall >= 0.8)'),
    ],
)
def test_best_cell_under_each_objective(con, arguments, best):
    measure = best[4 : best.index(")")]
    found = con.execute(f"SELECT {measure} FROM recsql.best_thresholds('grid_1'{arguments})")
    assert found.fetchall() == con.execute(f"SELECT {best} FROM grid_1").fetchall()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("best_thresholds('grid_1', min_precision := 0.9, min_recall := 1)", "reachable is 0.8333"),
        ("best_thresholds('grid_1', min_recall := 1.5)", "recall 1.5: the best reachable is 1.0"),
        ("best_thresholds('grid_1', 'accuracy')", "objective must be"),
        ("threshold_grid('table_1', step := 0)", "step > 0"),
        ("threshold_grid('table_1', step := 1e-9)", "at most 201"),
    ],
)
def test_impossible_requests_are_errors(con, call, message):
    with pytest.raises(duckdb.InvalidInputException, match=message):
        con.execute(f"SELECT count(*) FROM recsql.{call}").fetchall()


@pytest.mark.parametrize(
    ("shrinkage", "averages"), [(0, [4.5, 3.3, 1.5]), (2, [4.0, 3.3, 8.5 / 3])]
)
def test_cluster_item_averages(con, shrinkage, averages):
    query = """
        WITH r (user_id, item_id, rating) AS (VALUES
            (1, 'x', 5), (2, 'x', 4), (3, 'x', 1.5), (1, 'y', 3.3), (2, 'y', NULL), (9, 'x', 1)
        ),
        c (user_id, cluster) AS (VALUES (1, 'A'), (1, 'A'), (2, 'A'), (3, 'B'))
        FROM recsql.cluster_item_avg('r', 'c', shrinkage := ?) ORDER BY cluster, item_id"""
    rows = con.execute(query, [shrinkage]).fetchall()
    assert [(c, i, n) for c, i, _, n in rows] == [("A", "x", 2), ("A", "y", 1), ("B", "x", 1)]
    assert [row[2] for row in rows] == pytest.approx(averages)
