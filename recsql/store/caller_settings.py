"""Setting aside, for one call, whatever on the caller's connection would change an answer."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import literal

NEUTRAL = {
    "TimeZone": "UTC",
    "Calendar": "gregorian",
    "default_order": "ASCENDING",
    "default_null_order": "NULLS_LAST",
    "default_collation": "",
    "preserve_insertion_order": True,
    "integer_division": False,
    "ieee_floating_point_ops": True,
    "disable_timestamptz_casts": False,
    "binary_as_string": False,
    "errors_as_json": False,
    "arrow_lossless_conversion": False,
    "arrow_output_list_view": False,
    "arrow_output_version": "1.0",
}
# Recorded dependencies would stop the user from dropping a table that recsql reads.
FOR_WRITING = NEUTRAL | {"enable_view_dependencies": False, "enable_macro_dependencies": False}
_OTHER_SPELLINGS = {"Etc/UTC": "UTC", "ASC": "ASCENDING"}


@cache
def statement(text: str) -> Any:
    """Parsed once: parsing is half the time of a small query."""
    return duckdb.extract_statements(text)[0]


@cache
def query(*names: str) -> str:
    return "SELECT " + ", ".join(f"current_setting('{name}')" for name in names)


@contextmanager
def neutral(con: Connection, current: dict[str, Any]) -> Iterator[None]:
    """Change those of the `current` settings that are not neutral, on this connection alone."""
    changed = {
        name: value
        for name, value in current.items()
        if _OTHER_SPELLINGS.get(value, value) != FOR_WRITING[name]
    }
    # The machine's time zone must not stop a locked server. No stored SQL depends on it.
    if not changed or (changed.keys() == {"TimeZone"} and _is_locked(con)):
        yield
        return
    try:
        _set(con, {name: FOR_WRITING[name] for name in changed})
        yield
    finally:
        with suppress(duckdb.ConnectionException):
            _give_back(con, changed)


def read(con: Connection, *names: str) -> dict[str, Any]:
    return dict(zip(names, con.execute(statement(query(*names))).fetchall()[0], strict=True))


def abort(con: Connection) -> None:
    """Fail the open transaction, so that it can only be rolled back."""
    with suppress(duckdb.Error):
        con.execute("SELECT error('recsql failed')").fetchall()


def _is_locked(con: Connection) -> bool:
    return read(con, "lock_configuration")["lock_configuration"]


def _set(con: Connection, settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        con.execute(statement(f"SET SESSION {name} = {literal(str(value))}"))


def _give_back(con: Connection, settings: dict[str, Any]) -> None:
    """A failed transaction refuses all but a rollback, so the caller gets an equally failed one."""
    try:
        _restore(con, settings)
    except duckdb.TransactionException:
        con.rollback()
        _restore(con, settings)
        con.begin()
        abort(con)


def _restore(con: Connection, settings: dict[str, Any]) -> None:
    """A setting that the connection had from its database goes on following that."""
    for name in settings:
        con.execute(statement(f"RESET SESSION {name}"))
    shared = read(con, *settings)
    _set(con, {name: value for name, value in settings.items() if value != shared[name]})
