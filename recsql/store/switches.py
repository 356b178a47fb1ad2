"""Which parts of serving a file needs. DuckDB plans a list anew on each call, so the macros are
installed without the other parts."""

import re
from collections.abc import Mapping

from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import filled, identifier, script

type Switches = Mapping[str, bool]

_LINES = r"(?:[^.\n].*\n|\n)*"  # none starts with a dot, so that inner blocks go first
_BLOCK = re.compile(
    rf"^\.if (?P<name>\w+)\n(?P<on>{_LINES})(?:\.else\n(?P<off>{_LINES}))?\.end$\n?", re.MULTILINE
)
_MODEL_TABLE = re.compile(r"@((?:model)?_\w+)")


def switches(con: Connection) -> Switches:
    result = con.execute(script("queries/store/switches"))
    names = [column[0] for column in result.description]
    return dict(zip(names, result.fetchall()[0], strict=True))


def switched(con: Connection, name: str, chosen: Switches) -> str:
    """A script with one branch of each `.if`, `.else`, `.end`, true or false for `@switch`, and
    for `@model_table` the rows of the model that the macro's argument `model` names."""
    parts = {switch: str(is_on).lower() for switch, is_on in chosen.items()}
    for table in set(_MODEL_TABLE.findall(script(name))):
        parts[table] = _one_model(con, table) if chosen["several"] else f"recsql.{table}"
    text = filled(name, **parts)
    while _BLOCK.search(text):
        text = _BLOCK.sub(lambda block: block["on" if chosen[block["name"]] else "off"] or "", text)
    return text


def _one_model(con: Connection, table: str) -> str:
    """The columns go by private names while the filter is in scope, so that a caller's column
    passed as `model` is never taken for one of the table's."""
    columns = con.sql(f"FROM recsql.{table}").columns
    private = ", ".join(f"_{place}" for place in range(len(columns)))
    names = ", ".join(map(identifier, columns))
    return filled("serving/parts/one_model", table=table, private=private, columns=names)
