"""Installing the recsql schema."""

import re
import secrets

from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError
from recsql.runtime.sqlfiles import filled, script
from recsql.store import restorable
from recsql.store.event_views import create_event_views
from recsql.store.inventory import own_names
from recsql.store.switches import switched, switches

FORMAT_VERSION = 2


def install(con: Connection) -> None:
    """Create or refresh every table, macro and view that stands on the loaded sources."""
    stamp = install_tables(con)
    create_event_views(con)
    con.execute(script("views/of_models"))
    objects = restorable.with_late_binding(switched(con, "database", switches(con)))
    [(meaning,)] = con.execute(script("queries/store/log_meaning")).fetchall()
    con.execute(objects.replace("@file_stamp", stamp).replace("@log_meaning", meaning))
    restorable.untangle_views(con)


def install_tables(con: Connection) -> str:
    """Create the model tables with the loaded ids' types, and give the file a new stamp."""
    stamp = secrets.token_hex(8)
    con.execute(script("tables/models"))
    con.execute(script("tables/meta"), {"version": FORMAT_VERSION, "stamp": stamp})
    con.execute(filled("macros/keys/stamp", stamp=stamp))
    for side in ("user", "item"):
        id_type = _column_type(con, "rating_rows", f"{side}_id")
        con.execute(_key_macro(f"_{side}_key", id_type))
        for table in model_tables(con, f"{side}_id"):
            _retype(con, table, f"{side}_id", id_type)
    return stamp


def model_tables(con: Connection, column: str = "model") -> list[str]:
    """The tables that hold rows of each model, or those of them that have `column`."""
    found = con.execute(script("queries/store/table_names"), [column]).fetchall()
    return [name for (name,) in found if name in own_names()]


def delete_model_rows(con: Connection, model: str) -> None:
    for table in model_tables(con):
        con.execute(f"DELETE FROM recsql.{table} WHERE model = ?", [model])


def carry_fingerprint(con: Connection, before: str) -> None:
    """The log has only changed its form: a model that was current with it is current still."""
    [(now,)] = con.execute(script("queries/store/fingerprint")).fetchall()
    con.execute("UPDATE recsql.model_info SET fingerprint = ? WHERE fingerprint = ?", [now, before])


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
    names = {"table": table, "column": column, "type": id_type}
    changed = con.execute(filled("queries/store/id_that_would_change", **names)).fetchall()
    if changed:
        [(model, stored_id)] = changed
        raise DatabaseError(
            f"{column} is now {id_type}, which cannot hold the id {stored_id!r} of the model "
            f"{model!r}: drop that model first"
        )
    con.execute(filled("queries/store/retype", **names))
