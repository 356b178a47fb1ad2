import duckdb
import pytest

import recsql
from recsql.errors import DatabaseError
from tests.generated import taste_groups
from tests.stockcli import VERSIONS, run_sql

FIT = "FROM recsql.fit(predictor := 'bias', clusters := 4)"


def loaded(path=":memory:"):
    con = recsql.connect(path)
    con.from_arrow(taste_groups().to_arrow()).create("reviews")
    recsql.load(con, ratings="reviews")
    return con


@pytest.fixture
def con():
    with loaded() as con:
        yield con


def models(con):
    return [name for (name,) in con.sql("SELECT model FROM recsql.models ORDER BY 1").fetchall()]


@pytest.mark.parametrize("threads", [1, 4])
def test_a_fit_in_sql_is_the_fit_in_python(con, threads):
    con.execute(f"SET threads = {threads}")
    call = "recsql.fit('sql', 'cmf', clusters := 4, factors := 4, options := {stored: 5})"
    [row] = con.sql(f"FROM {call}").pl().rows(named=True)
    report = recsql.fit(con, "python", "cmf", clusters=4, factors=4, stored=5)
    assert row | {"model": "python", "seconds": report.seconds} == pytest.approx(vars(report))
    lists = "SELECT user_id, rank, item_id FROM recsql.recommendations WHERE model = ? ORDER BY ALL"
    assert con.execute(lists, ["sql"]).fetchall() == con.execute(lists, ["python"]).fetchall()


def test_an_evaluation_in_sql_is_the_one_in_python_and_is_kept(con):
    con.execute(FIT)
    con.execute("CREATE TABLE result AS FROM recsql.evaluate(n := 5, controls := false)")
    kept = con.sql("SELECT count(*) FROM recsql.metrics WHERE split = 'random'").fetchall()
    found, expected = con.sql("FROM result").pl(), recsql.evaluate(con, n=5, controls=False)
    assert found.columns == expected.columns
    assert found.rows() == [pytest.approx(row) for row in expected.rows()]
    assert kept == [(len(expected),)]


def test_a_table_of_settings_fits_a_model_for_each_row_even_if_only_counted(con):
    settings = "(VALUES ('two', 2), ('three', 3)) AS t (model, clusters)"
    call = "recsql.fit(model, 'bias', clusters := clusters)"
    assert con.execute(f"SELECT count(*) FROM {settings}, {call}").fetchall() == [(2,)]
    found = con.sql("SELECT model, clusters FROM recsql.models ORDER BY 2").fetchall()
    assert found == [("two", 2), ("three", 3)]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("FROM recsql.fit(predictor := 'svd')", "predictor must be"),
        ("FROM recsql.fit(model := NULL)", "model must be a name"),
        ("FROM recsql.fit(options := {factor: 3})", "did you mean factors"),
        ("FROM recsql.fit(options := 3)", "options must be a struct"),
        ("FROM recsql.fit(options := {threads: 1})", "SET threads"),
        ("FROM recsql.evaluate('nobody')", "no model is named"),
        (f"BEGIN; DELETE FROM reviews WHERE user_id = 1; {FIT}", "COMMIT it first"),
    ],
)
def test_an_error_is_one_line_and_stores_nothing(con, query, message):
    with pytest.raises(duckdb.InvalidInputException, match=message) as caught:
        con.execute(query).fetchall()
    assert "\n" not in str(caught.value)
    assert "Python" not in str(caught.value)
    assert models(con.cursor()) == []


def test_a_job_follows_use(con, tmp_path):
    loaded(tmp_path / "other.duckdb").close()
    con.execute(f"ATTACH '{tmp_path}/other.duckdb'; USE other; {FIT}").fetchall()
    assert models(con) == ["default"]
    assert models(con.execute("USE memory")) == []


@pytest.mark.parametrize("version", VERSIONS)
def test_two_connections_share_a_portable_file_and_release_it(tmp_path, version):
    path = tmp_path / "new.duckdb"
    with loaded(path) as first, recsql.connect(path) as second:
        first.execute(FIT)
        first.close()
        second.execute("FROM recsql.fit('second', 'cmf', factors := 2)")
    query = "SELECT model FROM recsql.models ORDER BY 1;"
    assert run_sql(version, path, query, read_only=False) == [("default",), ("second",)]


def test_a_read_only_connection_evaluates_but_does_not_fit(tmp_path):
    loaded(tmp_path / "db.duckdb").close()
    with recsql.connect(tmp_path / "db.duckdb", read_only=True) as con:
        query = "SELECT rmse FROM recsql.evaluate(predictor := 'bias', metrics := 'rmse')"
        assert 0.6 < con.execute(query).fetchall()[0][0] < 1.3
        with pytest.raises(duckdb.Error, match="read-only"):
            con.execute(FIT).fetchall()


@pytest.mark.parametrize(
    ("name", "read_only", "message"),
    [
        ("missing.duckdb", True, "does not exist"),
        ("no/folder.duckdb", False, "does not exist"),
        ("recsql.duckdb", False, "another name"),
        ("ratings.csv", False, "not a DuckDB database"),
    ],
)
def test_a_bad_path_makes_no_file(tmp_path, name, read_only, message):
    (tmp_path / "ratings.csv").write_text("user_id,item_id\n1,2\n")
    with pytest.raises(DatabaseError, match=message):
        recsql.connect(tmp_path / name, read_only=read_only)
    assert [path.name for path in tmp_path.iterdir()] == ["ratings.csv"]
