"""Telling recsql's own objects from the user's, and whether the user's still read as loaded."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError
from recsql.runtime.sqlfiles import SQL_ROOT, script
from recsql.store.database_errors import first_line

_SIGNS_OF_A_CHANGED_TABLE = (
    duckdb.CatalogException,
    duckdb.BinderException,
    duckdb.ConversionException,
)
# What a migration drops was made by an earlier release.
_CREATED = re.compile(
    r"(?:CREATE|DROP) (?:OR REPLACE )?(?:TABLE|VIEW|MACRO|MACRO TABLE) (?:IF (?:NOT )?EXISTS )?"
    r"recsql\.\"?(\w+)"
)
# Their columns or types follow the loaded data, so no SQL file creates them.
_MADE_IN_PYTHON = {
    "user_rows",
    "item_rows",
    "_ratings",
    "_items",
    "_titles",
    "_user_key",
    "_item_key",
}


class Entry(NamedTuple):
    name: str
    kind: str  # as DROP spells it


class View(NamedTuple):
    query: str  # as DuckDB spells it
    comment: str | None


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


@contextmanager
def blaming_changed_tables(con: Connection) -> Iterator[None]:
    try:
        yield
    except _SIGNS_OF_A_CHANGED_TABLE as error:
        with suppress(duckdb.Error):  # the connection cannot answer: the first error stands
            for cause in changed_sources(con).values():
                raise cause from error
        raise


def changed_sources(con: Connection) -> dict[str, DatabaseError]:
    """By role, the error to give for each table read in place that no longer reads as it did."""
    if not con.execute(script("queries/store/has_table"), ["sources"]).fetchall()[0][0]:
        return {}
    sources = con.execute("SELECT role, source, query FROM recsql.sources WHERE in_place")
    return {
        role: DatabaseError(
            f"the {role} are read from {source}, which was dropped or changed "
            f"({problem}): restore it, or load the {role} again"
        )
        for role, source, query in sources.fetchall()
        if (problem := _problem(con, role, query))
    }


def _problem(con: Connection, role: str, query: str) -> str | None:
    view = "rating_rows" if role == "ratings" else role
    try:
        con.execute(f"SELECT count(COLUMNS(*)) FROM ({query})").fetchall()
        con.execute(f"SELECT count(COLUMNS(*)) FROM recsql.{view}").fetchall()
    except _SIGNS_OF_A_CHANGED_TABLE as error:
        return first_line(error).rstrip("!")
    rows = con.sql(f"FROM recsql.{view}")
    fitted = con.sql("SELECT user_id, item_id FROM recsql.model_lists")
    now = dict(zip(rows.columns, rows.types, strict=True))
    for column, kind in zip(fitted.columns, fitted.types, strict=True):
        if now.get(column, kind) != kind:
            return f"{column} was {kind} and is now {now[column]}"
    return None


def own_views(con: Connection) -> dict[str, View]:
    found = con.execute(script("queries/store/view_queries")).fetchall()
    return {name: View(*view) for name, *view in found if name in own_names()}
