"""Telling recsql's own objects from the user's, and whether the user's still read as loaded."""

import re
from functools import cache
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError
from recsql.runtime.sqlfiles import SQL_ROOT, script
from recsql.store.database_errors import first_line

_CREATED = re.compile(
    r"CREATE (?:OR REPLACE )?(?:TABLE|VIEW|MACRO) (?:IF NOT EXISTS )?recsql\.\"?(\w+)"
)
# Their columns or types follow the loaded data, so no SQL file creates them.
_MADE_IN_PYTHON = {"user_rows", "item_rows", "_ratings", "_items", "_user_key", "_item_key"}


class Entry(NamedTuple):
    name: str
    kind: str  # as DROP spells it


def entries(con: Connection) -> list[Entry]:
    """Everything in the schema recsql, whoever made it."""
    return [Entry(*row) for row in con.execute(script("queries/store/objects")).fetchall()]


@cache
def own_names() -> frozenset[str]:
    texts = (file.read_text(encoding="utf-8") for file in SQL_ROOT.rglob("*.sql"))
    return frozenset(_MADE_IN_PYTHON.union(*map(_CREATED.findall, texts)))


def check_schema_is_free(con: Connection) -> None:
    """Refuse to move into a schema named recsql where a user's object has one of our names."""
    found = {entry.name.lower() for entry in entries(con)}
    taken = found & own_names() - set(_CREATED.findall(script("install")))
    # Later releases may add tables with this prefix.
    taken |= {name for name in found - own_names() if name.startswith("model_")}
    if taken:
        raise DatabaseError(
            f"the schema recsql already holds your own {', '.join(sorted(taken))}, which recsql "
            "would overwrite: rename that, or use another database"
        )


def changed_source(con: Connection) -> DatabaseError | None:
    """The error to give if a table that is read in place no longer reads as it did."""
    try:
        sources = con.execute("SELECT role, source, query FROM recsql.sources WHERE in_place")
        for role, source, query in sources.fetchall():
            if problem := _problem(con, role, query):
                return DatabaseError(
                    f"the {role} are read from {source}, which was dropped or changed "
                    f"({problem}): restore it, or load the {role} again"
                )
    except duckdb.Error:
        pass  # nothing is loaded, or the connection cannot answer: the first error stands
    return None


def _problem(con: Connection, role: str, query: str) -> str | None:
    view = "rating_rows" if role == "ratings" else role
    try:
        con.execute(f"SELECT count(COLUMNS(*)) FROM ({query})").fetchall()
        con.execute(f"SELECT count(COLUMNS(*)) FROM recsql.{view}").fetchall()
    except (duckdb.CatalogException, duckdb.BinderException, duckdb.ConversionException) as error:
        return first_line(error).rstrip("!")
    rows = con.sql(f"FROM recsql.{view}")
    fitted = con.sql("SELECT user_id, item_id FROM recsql.model_lists")
    now = dict(zip(rows.columns, rows.types, strict=True))
    for column, kind in zip(fitted.columns, fitted.types, strict=True):
        if now.get(column, kind) != kind:
            return f"{column} was {kind} and is now {now[column]}"
    return None
