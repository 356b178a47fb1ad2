"""Installing the recsql schema, and checking the format version of a stored one."""

import re
import secrets

from duckdb import CatalogException
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError
from recsql.runtime.sqlfiles import filled, script
from recsql.store.event_views import create_event_views
from recsql.store.inventory import own_names

FORMAT_VERSION = 1
_TABLES_WITH_IDS = {"user": ["model_users", "model_lists"], "item": ["model_items", "model_lists"]}


def check_format(con: Connection, *, may_be_new: bool = False) -> None:
    """Refuse a database that this release cannot read."""
    if may_be_new and not con.execute(script("queries/store/has_meta")).fetchall():
        return
    try:
        [(version,)] = con.execute("SELECT format_version FROM recsql.meta").fetchall()
    except CatalogException:
        raise DatabaseError("this database holds no recsql data: `load` ratings first") from None
    if version > FORMAT_VERSION:
        raise DatabaseError(
            f"this database has format version {version}, and this recsql reads up to "
            f"{FORMAT_VERSION}: upgrade recsql"
        )


def install(con: Connection) -> None:
    """Create or refresh every table, macro and view that stands on the loaded sources."""
    stamp = install_tables(con)
    create_event_views(con)
    con.execute(script("database").replace("@file_stamp", stamp))
    if not con.execute("FROM recsql.model_info WHERE vote_side IS NOT NULL").fetchall():
        con.execute(script("serving/parts/_no_votes"))


def install_tables(con: Connection) -> str:
    """Create the model tables with the loaded ids' types, and give the file a new stamp."""
    stamp = secrets.token_hex(8)
    con.execute(script("tables/models"))
    con.execute(script("tables/meta"), {"version": FORMAT_VERSION, "stamp": stamp})
    for side, tables in _TABLES_WITH_IDS.items():
        id_type = _column_type(con, "rating_rows", f"{side}_id")
        con.execute(_key_macro(f"_{side}_key", id_type))
        for table in tables:
            _retype(con, table, f"{side}_id", id_type)
    return stamp


def model_tables(con: Connection) -> list[str]:
    """The tables that hold rows of each model."""
    found = con.execute(script("queries/store/table_names")).fetchall()
    return [name for (name,) in found if name in own_names()]


def delete_model_rows(con: Connection, model: str) -> None:
    for table in model_tables(con):
        con.execute(f"DELETE FROM recsql.{table} WHERE model = ?", [model])


def _key_macro(name: str, id_type: str) -> str:
    number = re.fullmatch(r"\w*INT(?:EGER)?|DECIMAL\(\d+, ?(?P<decimals>\d+)\)", id_type)
    if number is None:
        return filled("macros/keys/other", key=name, type=id_type)
    return filled("macros/keys/number", key=name, type=id_type, decimals=number["decimals"] or "0")


def _column_type(con: Connection, table: str, column: str) -> str:
    return str(con.sql(f"SELECT {column} FROM recsql.{table}").types[0])


def _retype(con: Connection, table: str, column: str, id_type: str) -> None:
    if _column_type(con, table, column) == id_type:
        return
    as_text = f"{column}::VARCHAR"
    changed = con.execute(
        f"SELECT model, {as_text} FROM recsql.{table} "
        f"WHERE TRY_CAST({as_text} AS {id_type})::VARCHAR IS DISTINCT FROM {as_text} LIMIT 1"
    ).fetchall()
    if changed:
        [(model, stored_id)] = changed
        raise DatabaseError(
            f"{column} is now {id_type}, which cannot hold the id {stored_id!r} of the model "
            f"{model!r}: drop that model first"
        )
    con.execute(f"ALTER TABLE recsql.{table} ALTER {column} TYPE {id_type} USING {as_text}")
