import io
import json
import shlex
import subprocess
import sys

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from tests.generated import taste_groups
from tests.stockcli import run_sql


def run(folder, line, status=0):
    command = [sys.executable, "-m", "recsql", *shlex.split(line)]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return done


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    taste_groups().rename({"user_id": "who"}).write_csv(folder / "ratings.csv")
    titles = ["=1+1", "\x1b[2Jwiped", "-2", *(f"Item {k}" for k in range(3, 80))]
    pl.DataFrame({"item_id": range(80), "title": titles}).write_parquet(folder / "items.parquet")
    loaded = run(
        folder, "load a.duckdb --ratings ratings.csv --items items.parquet --columns user_id=who"
    )
    fit = run(folder, "fit a.duckdb --predictor cmf --factors 8 --clusters auto --no-biases")
    assert loaded.stdout == fit.stdout == "" and "300 users" in fit.stderr
    return folder


@pytest.mark.parametrize(
    ("line", "ask"),
    [
        ("recommend a.duckdb 42 -n 3", lambda db: recsql.recommend(db, 42, 3)),
        ("recommend a.duckdb", recsql.recommend),
        ("recommend a.duckdb 1 2 --deny 3 --where 'item_id < 30'",
         lambda db: recsql.recommend(db, [1, 2], deny=[3], where="item_id < 30")),
        ("basket a.duckdb 4 5", lambda db: recsql.recommend_basket(db, [4, 5])),
        ("predict a.duckdb 1 2", lambda db: recsql.predict(db, [(1, 2)])),
        ("explain a.duckdb 1 2", lambda db: recsql.explain(db, 1, 2)),
        ("similar-items a.duckdb 7", lambda db: recsql.similar_items(db, 7)),
        ("similar-users a.duckdb 7", lambda db: recsql.similar_users(db, 7)),
        ("best-users a.duckdb 7", lambda db: recsql.best_users(db, 7)),
        ("evaluate a.duckdb --metrics rmse,f1 --no-controls",
         lambda db: recsql.evaluate(db, metrics="rmse,f1", controls=False)),
    ],
)  # fmt: skip
def test_each_command_prints_what_python_returns(folder, line, ask):
    expected = ask(folder / "a.duckdb")
    printed = json.loads(run(folder, f"{line} --format json").stdout)
    assert len(expected)
    assert_frame_equal(pl.DataFrame(printed, schema=expected.schema), expected)


def test_titles_stay_text(folder):
    line = "recommend a.duckdb 999 --allow 0 --allow 1 --allow 2"
    table = run(folder, line).stdout
    assert "\x1b" not in table and "\\x1b[2Jwiped" in table and "=1+1" in table
    csv = pl.read_csv(io.StringIO(run(folder, f"{line} --format csv").stdout)).sort("item_id")
    assert csv["title"][0] == "'=1+1" and csv["title"][2] == "'-2"


def test_help_lists_the_commands_and_the_predictors_options(folder):
    assert "similar-items" in run(folder, "--help").stdout
    assert "--user-coupling" in run(folder, "fit --help").stdout


def test_an_error_is_one_line(folder):
    done = run(folder, "recommend a.duckdb 1 --model other", status=1)
    assert done.stdout == "" and done.stderr.count("\n") == 1 and "no model" in done.stderr


def test_an_error_names_options_as_the_shell_takes_them(folder):
    done = run(folder, "recommend a.duckdb 1 --groups title --max-per-group 0 -o a.csv", status=1)
    assert done.stderr.startswith("Error: --max-per-group must be")
    assert not list(folder.glob("*a.csv*"))


def test_the_demo_runs_twice_and_its_queries_work(tmp_path):
    first, second = run(tmp_path, "demo").stdout, run(tmp_path, "demo").stdout
    assert first == second and "synthetic" in first and "high prediction" in first
    for query in first.split("and try:\n")[1].strip().splitlines():
        assert run_sql("2.0", tmp_path / "demo.duckdb", query, read_only=False), query


def test_the_demos_second_process_reaches_the_predictors_kernels(monkeypatch):
    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")
    cached = subprocess.check_output([sys.executable, "-m", "recsql.demo.compiling"], text=True)
    assert "gibbs.redraw_rows" in cached and "membership.likeliest_clusters" in cached


def test_the_demo_leaves_other_data_alone(folder):
    assert "already holds other data" in run(folder, "demo a.duckdb", status=1).stderr
