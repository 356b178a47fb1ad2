import subprocess

import pytest

from recsql.runtime.sqlfiles import SQL_ROOT
from tests.attributes.objects import WORKED_EXAMPLE, connection_with
from tests.stockcli import VERSIONS, binary


def similarities(rows, macro="coupled_similarity"):
    query = f"SELECT a, b, similarity FROM recsql.{macro}('attributes')"
    found = connection_with(rows).sql(query).fetchall()
    pairs = {(a, b): similarity for a, b, similarity in found}
    assert len(pairs) == len(found)
    return pairs


def rows_of(*objects):
    return [(n, value[0], value) for n, held in enumerate(objects, 1) for value in held.split()]


@pytest.mark.parametrize(
    ("macro", "n_pairs", "expected"),
    [
        (
            "intra_coupled_similarity",
            22,
            {("B1", "B2"): 0.5, ("A1", "A2"): 0.4, ("A1", "A1"): 1 / 3},
        ),
        ("inter_coupled_similarity", 22, {("B1", "B2"): 0.25, ("B1", "B3"): 0, ("B1", "B1"): 1}),
        (
            "coupled_similarity",
            15,
            {(1, 2): 1.2, (2, 3): 0.75, (3, 4): 0.975, (5, 6): 1.375, (1, 5): 0},
        ),
    ],
)
def test_worked_example(macro, n_pairs, expected):
    found = similarities(WORKED_EXAMPLE, macro)
    assert len(found) == n_pairs
    assert {pair: found[pair] for pair in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        pytest.param(["A1", "A1", "A2"], {(1, 2): 0.5, (1, 3): 0, (2, 3): 0}, id="lone attribute"),
        pytest.param(
            ["A1 B1", "A1", "A2 B1"],
            {(1, 2): 0.5, (1, 3): 0.4 + 0.5, (2, 3): 0.4},
            id="a missing value adds nothing and takes nothing away",
        ),
        pytest.param(
            ["A1 A2", "A1 A2", "A1"],
            {(1, 2): (0.6 + 0.5) / 2, (1, 3): 0.6 / 2**0.5, (2, 3): 0.6 / 2**0.5},
            id="sets of values",
        ),
        pytest.param(
            ["A1 B1 B2", "A2 B1"],
            {(1, 2): 1 / 3 * 0.5 + (0.5 + 0.4 * 0.5) / 3**0.5},
            id="an object is shared between its values",
        ),
        pytest.param(["A1 B1"], {}, id="one object"),
    ],
)
def test_rules_that_the_paper_leaves_open(objects, expected):
    assert similarities(rows_of(*objects)) == pytest.approx(expected)


def test_repeated_and_null_rows_change_nothing():
    noise = [(1, "A", "A1"), (2, "A", None), (3, None, "A1"), (None, "A", "A1"), (1, "D", None)]
    assert similarities(WORKED_EXAMPLE + noise) == pytest.approx(similarities(WORKED_EXAMPLE))


def test_the_same_value_in_two_attributes_is_two_values():
    digits_only = [(number, name, value[1]) for number, name, value in WORKED_EXAMPLE]
    assert similarities(digits_only) == pytest.approx(similarities(WORKED_EXAMPLE))


def test_captures_no_column_of_the_caller():
    con = connection_with(WORKED_EXAMPLE)
    con.execute('CREATE VIEW "my data" AS SELECT *, 1 AS attributes, 2 AS share FROM attributes')
    query = """
        SELECT pair.similarity
        FROM (SELECT 1 AS id, 2 AS a, 3 AS b, 'B' AS attribute, 'B1' AS value, 9 AS weight) AS mine,
            recsql.coupled_similarity('"my data"') AS pair
        WHERE pair.a = mine.a AND pair.b = mine.b
    """
    assert con.sql(query).fetchall() == [(pytest.approx(0.75),)]


@pytest.mark.parametrize("version", VERSIONS)
def test_runs_in_the_stock_cli(version):
    commands = [
        "CREATE SCHEMA recsql",
        ".read sql/macros/coupling/install.sql",
        f"CREATE TABLE t AS FROM (VALUES {str(WORKED_EXAMPLE)[1:-1]}) AS v(id, attribute, value)",
        "SELECT round(similarity, 9) FROM recsql.coupled_similarity('t') WHERE a = 3 AND b = 4",
    ]
    cli = [binary(version), "-csv", "-noheader", "-bail", ":memory:", *commands]
    assert subprocess.check_output(cli, cwd=SQL_ROOT.parent, text=True).strip() == "0.975"
