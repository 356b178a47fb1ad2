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
    text = filled(name, **{switch: str(is_on).lower() for switch, is_on in chosen.items()})
    while _BLOCK.search(text):
        text = _BLOCK.sub(lambda block: block["on" if chosen[block["name"]] else "off"] or "", text)
    if not chosen["several"]:
        return _MODEL_TABLE.sub(r"recsql.\1", text)
    return "".join(_of_one_model(con, macro) for macro in re.split("(?=CREATE OR REPLACE)", text))


def _of_one_model(con: Connection, macro: str) -> str:
    """Each table is filtered in a first CTE and under private names. With any other column in
    scope, a caller's column passed as `model` could be taken for that one."""
    first = ""
    for table in dict.fromkeys(_MODEL_TABLE.findall(macro)):
        columns = con.sql(f"FROM recsql.{table}").columns
        private = ", ".join(f"_{place}" for place in range(len(columns)))
        names = {"table": table, "private": private, "columns": ", ".join(map(identifier, columns))}
        first += filled("serving/stages/one_model", **names) + "\n"
    return _MODEL_TABLE.sub(r"_one_\1", macro).replace("\nWITH\n", f"\nWITH\n{first}", 1)
