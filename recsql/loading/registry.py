"""The record of what was loaded, and the views through which the rest of recsql reads it."""

from dataclasses import astuple, dataclass, replace

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import InputError
from recsql.loading import ids
from recsql.loading.job import column_types
from recsql.loading.names import ID_OF
from recsql.runtime.sqlfiles import identifier, script
from recsql.store.database import has_table, scalar
from recsql.store.event_views import create_rating_rows

LOG = "recsql.rating_log"
ATTRIBUTE_TABLES = {"users": "recsql.user_rows", "items": "recsql.item_rows"}
ROLES_WITH_USERS = ("ratings", "users")
_NOT_ERASED = "WHERE user_id::VARCHAR NOT IN (SELECT user_id FROM recsql.erased_users)"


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


def usable(has_rating: bool) -> str:
    """The condition that a row counts as a rating."""
    has_ids = "user_id IS NOT NULL AND item_id IS NOT NULL"
    return f"{has_ids} AND isfinite(rating)" if has_rating else has_ids


def log_query(columns: dict[str, str]) -> str:
    rating = "rating" if "rating" in columns else "NULL::DOUBLE"
    rated_at = "rated_at" if "rated_at" in columns else "NULL::TIMESTAMP"
    return (
        f"SELECT user_id, item_id, {rating} AS rating, {rated_at} AS rated_at "
        f"FROM {LOG} WHERE {usable('rating' in columns)}"
    )


def _unloaded_log() -> Stored:
    columns = {name: name for name in ("user_id", "item_id", "rating")}
    return Stored("ratings", LOG, False, LOG, log_query(columns), columns)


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
        _view(con, role, ids.retyped(con, rows, {key: kinds[key]}))
    if not ratings.in_place:
        retype_table(con, LOG, kinds)
        con.execute(script("queries/loading/describe_rating_log"))
    create_rating_rows(con, ids.retyped(con, f"({ratings.query})", kinds))
    con.execute("DROP TABLE IF EXISTS recsql.log_settings")
    con.execute(script("queries/store/plain_log_settings"))

    title = stored["items"].columns.get("title") if "items" in stored else None
    text = f"{identifier(title) if title else 'NULL'}::VARCHAR"
    titles = f"SELECT item_id, {text} AS title FROM recsql.items WHERE {text} IS NOT NULL"
    _view(con, "item_titles", titles)


def skipping_erased_users(con: Connection, stored: dict[str, Stored]) -> dict[str, Stored]:
    """Those of the sources that do not skip erased users yet, changed so that they do."""
    if not has_table(con, "erased_users"):
        return {}
    return {
        role: replace(source, query=f"SELECT * FROM ({source.query}) {_NOT_ERASED}")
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
