"""Finding the shipped .sql files, and quoting for the few statements that name a user's objects."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries sql/ inside the package; a checkout has it beside the package.
SQL_ROOT = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"
_READ_COMMAND = ".read sql/"


@cache
def script(name: str) -> str:
    """The text of sql/<name>.sql, with each `.read` line replaced by the file it names."""
    lines = (SQL_ROOT / f"{name}.sql").read_text(encoding="utf-8").splitlines()
    return "\n".join(
        script(line.removeprefix(_READ_COMMAND).removesuffix(".sql"))
        if line.startswith(_READ_COMMAND)
        else line
        for line in lines
    )


def filled(name: str, /, **parts: str) -> str:
    """A script with SQL in place of each `@part`, for the names that no parameter can carry."""
    return re.sub(r"@(\w+)", lambda found: parts.get(found[1], found[0]), script(name))


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
