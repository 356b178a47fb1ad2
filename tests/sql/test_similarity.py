import subprocess
from itertools import combinations

import duckdb
import numpy as np
import pytest

from recsql.runtime.sqlfiles import SQL_ROOT, script
from tests.planted import planted_groups
from tests.stockcli import VERSIONS, binary

WORKED = 0.9607689228305227


def connection_with(rows, table="ratings"):
    con = duckdb.connect()
    con.execute("CREATE SCHEMA recsql;" + script("macros/similarity/install"))
    columns = "unnest($1) AS user_id, unnest($2) AS item_id, unnest($3) AS rating"
    con.execute(
        f"CREATE TABLE {table} AS SELECT {columns}", list(map(list, zip(*rows, strict=True)))
    )
    return con


def two_users(first, second, ids=("a", "b")):
    both = zip(ids, (first, second), strict=True)
    return [(user, item, rating) for user, ratings in both for item, rating in enumerate(ratings)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (two_users([1, 2, 3], [2, 5, 6]), [(3, WORKED)]),
        (two_users([1, 2, 3, 5], [2, 5, 6]), [(3, WORKED)]),
        (two_users([1, 2, 3, None], [2, 5, 6, 1]), [(3, WORKED)]),
        (two_users([1.0, 2.0, 3.0, float("nan")], [2.0, 5.0, 6.0, 1.0]), [(3, WORKED)]),
        (two_users([1, 2, 3], [2, 5, 6]) * 2, [(3, WORKED)]),
        ([*two_users([0, 2, 3], [2, 5, 6]), ("a", 0, 2)], [(3, WORKED)]),
        (two_users([1, 5], [5, 1]), [(2, -1)]),
        (two_users([3, 3, 3], [3, 3, 3]), [(3, None)]),
        (two_users([0.1, 0.1, 0.1], [1.0, 2.0, 3.0]), [(3, None)]),
        (two_users([0.1, 0.1, 0.1], [1.0, 2.0, 3.0]) + [("a", 0, 0.1)] * 2, [(3, None)]),
        (two_users([1], [2]), []),
    ],
)
def test_user_pcc(rows, expected):
    found = connection_with(rows).sql("FROM recsql.user_pcc('ratings')").fetchall()
    assert found == [("a", "b", common, pytest.approx(pcc)) for common, pcc in expected]


@pytest.mark.parametrize(("macro", "column"), [("user_pcc", 0), ("item_pcc", 1)])
def test_every_pair_equals_numpy(macro, column):
    rows, _ = planted_groups([15, 15], n_items=25, each=8)
    table = np.full((30, 30), np.nan)
    table[rows[:, column].astype(int), rows[:, 1 - column].astype(int)] = rows[:, 2]
    expected = []
    for a, b in combinations(range(30), 2):
        shared = table[[a, b]][:, np.isfinite(table[a] + table[b])]
        if shared.shape[1] >= 2:
            pcc = np.corrcoef(shared)[0, 1] if np.ptp(shared, axis=1).all() else None
            expected.append((a, b, shared.shape[1], pytest.approx(pcc)))
    query = f"FROM recsql.{macro}('ratings') ORDER BY a, b"
    assert connection_with(rows.tolist()).sql(query).fetchall() == expected


@pytest.mark.parametrize("kind", ["UTINYINT", "HUGEINT", "VARCHAR", "DECIMAL(4,1)"])
def test_ids_keep_their_type(kind):
    con = connection_with(two_users([1, 2, 3], [2, 5, 6], ids=(1, 2)))
    con.execute(f"ALTER TABLE ratings ALTER user_id TYPE {kind}")
    found = con.sql("SELECT typeof(a), typeof(b), pcc FROM recsql.user_pcc('ratings')").fetchall()
    assert found == [(kind, kind, pytest.approx(WORKED))]


@pytest.mark.parametrize("table", ["cells", "ratings", "min_common"])
def test_a_callers_names_are_not_captured(table):
    con = connection_with(two_users([1, 2, 3], [2, 5, 6]), table)
    query = f"""
        SELECT t.common, p.common
        FROM (VALUES (3), (4)) AS t (common),
            recsql.user_pcc('{table}', min_common := t.common) AS p
    """
    assert con.sql(query).fetchall() == [(3, 3)]


@pytest.mark.parametrize("version", VERSIONS)
def test_the_cli_alone(version):
    commands = """
CREATE SCHEMA recsql;
.read sql/macros/similarity/install.sql
CREATE TABLE r AS FROM (VALUES (1, 'x', 1), (2, 'x', 2), (1, 'y', 5), (2, 'y', 3))
    AS t (user_id, item_id, rating);
SELECT a, b, common, round(pcc, 9) FROM recsql.item_pcc('r');
"""
    command = [binary(version), "-csv", "-noheader"]
    done = subprocess.run(
        command, input=commands, text=True, capture_output=True, cwd=SQL_ROOT.parent
    )
    assert (done.stderr, done.stdout.strip()) == ("", "x,y,2,-1.0")
