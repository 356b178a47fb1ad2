"""Which parts of serving a file needs. DuckDB plans a list anew on each call, so the macros are
installed without the other parts."""

import re
from collections.abc import Mapping

from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import filled, script

type Switches = Mapping[str, bool]

_LINES = r"(?:[^.\n].*\n|\n)*"  # none starts with a dot, so that inner blocks go first
_BLOCK = re.compile(
    rf"^\.if (?P<name>\w+)\n(?P<on>{_LINES})(?:\.else\n(?P<off>{_LINES}))?\.end$\n?", re.MULTILINE
)


def switches(con: Connection) -> Switches:
    result = con.execute(script("queries/store/switches"))
    names = [column[0] for column in result.description]
    return dict(zip(names, result.fetchall()[0], strict=True))


def switched(name: str, chosen: Switches) -> str:
    """A script with one branch of each `.if`, `.else`, `.end`, and true or false for `@switch`."""
    text = filled(name, **{switch: str(is_on).lower() for switch, is_on in chosen.items()})
    while _BLOCK.search(text):
        text = _BLOCK.sub(lambda block: block["on" if chosen[block["name"]] else "off"] or "", text)
    return text
