"""Checking a stored database's format version, and bringing an older one up to date."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError
from recsql.runtime.sqlfiles import SQL_ROOT, script
from recsql.store import caller_settings, inventory, schema
from recsql.store.caller_settings import NEUTRAL
from recsql.store.database_errors import first_line, name_of
from recsql.store.event_views import create_rating_rows
from recsql.store.schema import FORMAT_VERSION

_STATE = f"{caller_settings.query(*NEUTRAL)}, format_version FROM recsql.meta"
_LACKING = re.compile(r'(?:Table Function with name|Table with name|Macro) "?(?:recsql\.)?(\w+)')


def version(con: Connection, *, may_be_new: bool = False) -> int:
    """The database's format. One that this release cannot read is refused."""
    if may_be_new and not con.execute(script("queries/store/has_meta")).fetchall():
        return FORMAT_VERSION
    return version_and_settings(con)[0]


def version_and_settings(con: Connection) -> tuple[int, dict[str, Any]]:
    """The format, and the connection's settings that matter, from one small query."""
    try:
        [(*settings, found)] = con.execute(caller_settings.statement(_STATE)).fetchall()
    except duckdb.CatalogException:
        raise DatabaseError("this database holds no recsql data: `load` ratings first") from None
    except duckdb.BinderException as error:
        if "format_version" not in first_line(error):
            raise
        raise DatabaseError(
            "this database holds no recsql data: its table recsql.meta is somebody else's"
        ) from error
    if found > FORMAT_VERSION:
        raise DatabaseError(
            f"this database has format version {found}, and this recsql reads up to "
            f"{FORMAT_VERSION}: upgrade recsql"
        )
    return found, dict(zip(NEUTRAL, settings, strict=True))


@contextmanager
def blaming_old_format(found: int, db: object) -> Iterator[None]:
    """Say so when a macro, argument or view is missing because an earlier release wrote `db`."""
    try:
        yield
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        lacking = _LACKING.match(first_line(error))
        if found == FORMAT_VERSION or not lacking or lacking[1] not in inventory.own_names():
            raise
        raise DatabaseError(
            f"this call needs format {FORMAT_VERSION}, and {name_of(db)} has format {found}: "
            "run `recsql migrate` on it, or publish again if it is a snapshot"
        ) from error


def migrate(con: Connection, found: int, unreadable: Collection[str] = ()) -> None:
    """Run the later files of sql/migrations/, in the caller's transaction.

    `unreadable` names the roles whose tables are lost. The load that replaces them will install.
    """
    if found == 1:
        _date_the_log_in_utc(con)
    for file in sorted((SQL_ROOT / "migrations").glob("*.sql")):
        if int(file.name[:4]) > found:
            con.execute(script(f"migrations/{file.stem}"))
    con.execute("UPDATE recsql.meta SET format_version = ?", [FORMAT_VERSION])
    if found == 1 and "ratings" not in unreadable:
        _read_as_event_log(con)
    if not unreadable:
        schema.install(con)


def _date_the_log_in_utc(con: Connection) -> None:
    is_logged = ("rating_log", "TABLE") in inventory.entries(con)
    if is_logged and "rated_at" in con.sql("FROM recsql.rating_log").columns:
        con.execute(script("migrations/from_1/log_times"))


def _read_as_event_log(con: Connection) -> None:
    """The same rows in the new shape. A model that was current stays so."""
    [(before,)] = con.execute(script("migrations/from_1/fingerprint")).fetchall()
    create_rating_rows(con, inventory.own_views(con)["rating_rows"].query)
    con.execute("DROP TABLE recsql.log_settings")
    con.execute(script("queries/store/plain_log_settings"))
    schema.carry_fingerprint(con, before)
