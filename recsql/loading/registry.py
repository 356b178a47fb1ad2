"""The record of what was loaded, and the views through which the rest of recsql reads it."""

from dataclasses import astuple, dataclass, replace

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import InputError
from recsql.loading import ids
from recsql.loading.job import column_types
from recsql.loading.names import ID_OF
from recsql.runtime.sqlfiles import filled, identifier, script
from recsql.store.database import has_table, scalar
from recsql.store.event_views import create_rating_rows

LOG = "recsql.rating_log"
TITLES = "recsql.log_titles"
ATTRIBUTE_TABLES = {"users": "recsql.user_rows", "items": "recsql.item_rows"}
ROLES_WITH_USERS = ("ratings", "users")
_NOT_ERASED = "user_id::VARCHAR NOT IN (SELECT user_id FROM recsql.erased_users)"


@dataclass(frozen=True)
class Stored:
    """A row of recsql.sources."""

    role: str
    source: str
    in_place: bool
    stored_in: str
    query: str
    columns: dict[str, str]
    zero: str | None = None


def _unloaded_log() -> Stored:
    columns = {name: name for name in ("user_id", "item_id", "rating")}
    return Stored("ratings", LOG, False, LOG, script("queries/loading/unloaded_log"), columns)


def read(con: Connection) -> dict[str, Stored]:
    """What is loaded, by role. Rows put into the log by hand count as loaded ratings."""
    con.execute(script("tables/sources"))
    stored = {row[0]: Stored(*row) for row in con.execute("FROM recsql.sources").fetchall()}
    if "ratings" not in stored:
        con.execute(script("tables/rating_log"))
        if scalar(con, f"SELECT count(*) FROM {LOG}"):
            stored["ratings"] = _unloaded_log()
    return stored


def write(con: Connection, stored: dict[str, Stored]) -> None:
    """Record the sources, and make the views over them with one type for each kind of id."""
    stored = stored | skipping_erased_users(con, stored)
    con.execute("DELETE FROM recsql.sources")
    for entry in stored.values():
        _check_readable(con, entry)
        con.execute(script("queries/loading/record_source"), astuple(entry))
    ratings = stored.get("ratings") or _unloaded_log()
    kinds = {}
    for role, key in ID_OF.items():
        holders = [f"({stored[name].query})" for name in ("ratings", role) if name in stored]
        kinds[key] = ids.common_type(con, key, holders or [LOG])
        rows = f"({stored[role].query})" if role in stored else f"(SELECT NULL AS {key} LIMIT 0)"
        if role == "items" and role not in stored and has_titles(con):
            rows = TITLES
        _view(con, role, ids.retyped(con, rows, {key: kinds[key]}))
    if not ratings.in_place:
        retype_table(con, LOG, kinds)
        con.execute(script("queries/loading/describe_rating_log"))
    create_rating_rows(con, ids.retyped(con, f"({ratings.query})", kinds))
    _view(con, "item_titles", _titles(con, stored.get("items"), kinds["item_id"]))


def has_titles(con: Connection) -> bool:
    """Whether the log describes its items, as an export of order lines does."""
    return has_table(con, "log_titles")


def _titles(con: Connection, items: Stored | None, id_type: str) -> str:
    """The titles of the loaded items, and for other items those in the log."""
    title = items.columns.get("title") if items else None
    own = filled("queries/loading/item_titles", title=identifier(title) if title else "NULL")
    if not has_titles(con):
        return own
    logged = ids.retyped(con, TITLES, {"item_id": id_type})
    if not title:
        return logged
    return filled("queries/loading/titles_or_else", first=f"({own})", second=f"({logged})")


def skipping_erased_users(con: Connection, stored: dict[str, Stored]) -> dict[str, Stored]:
    """Those of the sources that do not skip erased users yet, changed so that they do."""
    if not has_table(con, "erased_users"):
        return {}
    return {
        role: replace(source, query=f"FROM ({source.query}) WHERE user_id IS NULL OR {_NOT_ERASED}")
        for role, source in stored.items()
        if role in ROLES_WITH_USERS and not source.query.endswith(_NOT_ERASED)
    }


def retype_table(con: Connection, table: str, kinds: dict[str, str]) -> None:
    if not kinds.items() <= column_types(con, table).items():
        con.execute(f"CREATE OR REPLACE TABLE {table} AS {ids.retyped(con, table, kinds)}")


def _view(con: Connection, name: str, query: str) -> None:
    con.execute(f"CREATE OR REPLACE VIEW recsql.{name} AS {query}")


def _check_readable(con: Connection, entry: Stored) -> None:
    try:
        column_types(con, f"({entry.query})")
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        raise InputError(
            f"the {entry.role} are read from {entry.source}, which was dropped or changed: "
            f"restore it, or load the {entry.role} again in this same call"
        ) from error
