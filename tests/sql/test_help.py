import re

import duckdb
import pytest

import recsql
from tests.shopfile import own_shop_fixture, shop_fixture  # noqa: F401
from tests.stockcli import VERSIONS, CliError, run_script, run_sql

NEEDS_PYTHON = "Only on recsql.connect()"


def entries(path):
    with duckdb.connect(path, read_only=True) as con:
        return con.sql("FROM recsql.help()").pl().rows(named=True)


def test_everything_public_has_a_description_and_an_example(shop):
    with duckdb.connect(shop, read_only=True) as con:
        stored = con.sql("""
            SELECT function_name FROM duckdb_functions() WHERE schema_name = 'recsql'
            UNION SELECT view_name FROM duckdb_views() WHERE schema_name = 'recsql'
        """).fetchall()
    public = {name for (name,) in stored if not name.startswith("_")}
    described = {
        entry["name"]
        for entry in entries(shop)
        if entry["description"] and f"recsql.{entry['name']}" in (entry["example"] or "")
    }
    assert public | {"thresholds", "attribute_overrides"} <= described
    assert not [name for name in described if re.match("_|model_", name)]


@pytest.mark.parametrize("version", VERSIONS)
def test_every_example_runs_in_the_stock_cli(version, own_shop):
    failures = {}
    for entry in entries(own_shop):
        try:
            run_script(
                version, own_shop, f"{entry['example']};", read_only=entry["kind"] != "table"
            )
        except CliError as error:
            failures[entry["name"]] = str(error).partition("\n")[0]
    for name in ("fit", "evaluate"):
        assert "need Python: open the database with recsql.connect()" in failures.pop(name)
    assert failures == {}


def test_the_examples_that_need_python_run_on_connect(own_shop):
    examples = [e["example"] for e in entries(own_shop) if NEEDS_PYTHON in e["description"]]
    with recsql.connect(own_shop) as con:
        assert [bool(con.execute(example).fetchall()) for example in examples] == [True, True]


@pytest.mark.parametrize("version", VERSIONS)
def test_install_works_twice_in_an_empty_database_and_help_finds_a_topic(version):
    script = ".read sql/install.sql\n" * 2 + "SELECT name, kind, arguments FROM recsql.help('PCC');"
    assert run_sql(version, None, script) == [
        ("item_pcc", "table macro", "ratings, min_common"),
        ("user_pcc", "table macro", "ratings, min_common"),
    ]
