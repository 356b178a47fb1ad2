import re

import duckdb
import pytest

import recsql
from tests.shopfile import own_shop_fixture, shop_fixture  # noqa: F401
from tests.stockcli import VERSIONS, CliError, run_sql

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
    examples = [e["example"] for e in entries(own_shop) if NEEDS_PYTHON not in e["description"]]
    script = "".join(f"{example};\n" for example in examples)
    last = ".mode json\nSELECT count(*) FROM recsql.attribute_overrides;"
    quietly = ".bail off\n.mode trash\n"  # any failure still fails the run, and all are shown
    assert run_sql(version, own_shop, quietly + script + last, read_only=False) == [(1,)]


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("macro", ["fit", "evaluate"])
def test_the_stock_cli_says_what_needs_python(version, shop, macro):
    with pytest.raises(CliError, match=r"need Python: open the database with recsql\.connect"):
        run_sql(version, shop, f"SELECT count(*) FROM recsql.{macro}();")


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
