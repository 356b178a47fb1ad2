"""Setting aside, for one call, whatever on the caller's connection would change an answer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import identifier, literal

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
_PAST_TEMPORARY = "recsql_reads_past_temporary_tables"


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
    if not changed or (
        changed.keys() == {"TimeZone"} and read(con, "lock_configuration") == (True,)
    ):
        yield
        return
    try:
        _set(con, {name: FOR_WRITING[name] for name in changed})
        yield
    finally:
        with suppress(duckdb.ConnectionException):
            _give_back(con, changed)


@contextmanager
def past_temporary_tables(con: Connection) -> Iterator[None]:
    """Have each `stored_table` read from the current database, whatever else has its name."""
    con.execute(statement(f"SET VARIABLE {_PAST_TEMPORARY} = true"))
    try:
        yield
    finally:
        _despite_abort(con, lambda: con.execute(statement(f"RESET VARIABLE {_PAST_TEMPORARY}")))


def stored_table(schema: str, table: str) -> str:
    """The SQL by which a stored view reads a user's table in the same file.

    A view that named the database would break when the file is renamed or attached. Yet only that
    name gets past a temporary table, so it is added for the length of a call.
    """
    database = """'"' || replace(current_database(), '"', '""') || '".'"""
    name = literal(f"{identifier(schema)}.{identifier(table)}")
    return f"query_table(if(getvariable('{_PAST_TEMPORARY}'), {database}, '') || {name})"


def read(con: Connection, *names: str) -> tuple[Any, ...]:
    return con.execute(statement(query(*names))).fetchall()[0]


def abort(con: Connection) -> None:
    """Fail the open transaction, so that it can only be rolled back."""
    with suppress(duckdb.Error):
        con.execute("SELECT error('recsql failed')").fetchall()


def _set(con: Connection, settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        con.execute(statement(f"SET SESSION {name} = {literal(str(value))}"))


def _give_back(con: Connection, settings: dict[str, Any]) -> None:
    """A setting that the connection had from its database goes on following that."""

    def restore() -> None:
        for name in settings:
            con.execute(statement(f"RESET SESSION {name}"))
        shared = dict(zip(settings, read(con, *settings), strict=True))
        _set(con, {name: value for name, value in settings.items() if value != shared[name]})

    _despite_abort(con, restore)


def _despite_abort(con: Connection, step: Callable[[], object]) -> None:
    """A failed transaction refuses all but a rollback. The caller gets an equally failed one."""
    try:
        step()
    except duckdb.TransactionException:
        con.rollback()
        step()
        con.begin()
        abort(con)
