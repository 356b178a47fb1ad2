"""Storing macros and views in a form that `IMPORT DATABASE` can restore.

An export lists the tables, then the macros by name, then the views by name, and the import stops
at the first that needs a later one. DuckDB can record dependencies to order them, but those reach
the user's tables, which could then be neither dropped nor renamed.
"""

import re
from functools import cache

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import literal
from recsql.store import inventory

_MACRO = re.compile(
    r"CREATE OR REPLACE MACRO recsql\.(?P<name>\S+?)\((?P<parameters>.*?)\)\s+"
    r"AS\s+(?P<is_table>TABLE\s)?(?P<body>.*recsql\..*?)[;\s]*",
    re.DOTALL,
)
_VIEW = re.compile(r"""'(?:[^']|'')*'|(?<=[ (])recsql\."?(?P<name>\w+)"?(?P<alias> AS )?""")


@cache
def with_late_binding(statements: str) -> str:
    """The script, with each macro made to look up what it uses only when it is called."""
    with duckdb.connect(config={"threads": 1}) as empty:
        empty.execute("CREATE SCHEMA recsql")
        return "\n;".join(_bound_late(each, empty) for each in empty.extract_statements(statements))


def untangle_views(con: Connection) -> None:
    """Where a view reads one whose name comes later, write that one's query into it."""
    views = inventory.own_views(con)

    def written_out(query: str, reader: str) -> str:
        def replace(found: re.Match[str]) -> str:
            name = found["name"]
            if name not in views or name.upper() <= reader.upper():
                return found[0]
            return f"({written_out(views[name].query, reader)}){found['alias'] or f' AS {name}'}"

        return _VIEW.sub(replace, query)

    for name, view in views.items():
        if (query := written_out(view.query, name)) != view.query:
            con.execute(f"CREATE OR REPLACE VIEW recsql.{name} AS {query}")
            if view.comment:
                con.execute(f"COMMENT ON VIEW recsql.{name} IS {literal(view.comment)}")


def _stands_alone(statement: duckdb.Statement, empty: Connection) -> bool:
    empty.begin()
    try:
        empty.execute(statement)
    except duckdb.CatalogException:
        return False
    finally:
        empty.rollback()
    return True


def _bound_late(statement: duckdb.Statement, empty: Connection) -> str:
    """DuckDB stops checking a new macro at the first thing that depends on an argument."""
    text = statement.query
    macro = _MACRO.fullmatch(text, max(text.find("CREATE OR REPLACE MACRO"), 0))
    if macro is None or _stands_alone(statement, empty):  # the detour takes time to plan
        return text
    name, parameters, body = macro["name"], macro["parameters"].strip(), macro["body"]
    head = f"CREATE OR REPLACE MACRO recsql.{name}({parameters}\n"
    if not macro["is_table"]:
        first = re.split(r"\W", parameters)[0]
        return f"{head}) AS CASE WHEN [{first}] IS NOT NULL THEN {body}\nEND"
    rows = f"_rows_of_{name.strip('"')}"
    return (
        f"{head}{', ' if parameters else ''}_rows := '{rows}') AS TABLE "
        f"WITH {rows} AS NOT MATERIALIZED ({body}\n) FROM query_table(_rows)"
    )
