"""Erasing a user from what recsql stores, and from what it reads of the user's own tables."""

from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.errors import InputError
from recsql.loading import registry
from recsql.runtime.sqlfiles import filled, script
from recsql.serving.ids import read_id
from recsql.store import database, schema
from recsql.store.database import Database, has_table, scalar

_AS_A_NEIGHBOUR = ("model_user_neighbours", "neighbour_no")


@dataclass(frozen=True)
class EraseReport:
    """What was erased. `still_in` names the caller's own tables that keep rows of the user."""

    user: str
    ratings: int
    models: int
    still_in: tuple[str, ...]

    def __str__(self) -> str:
        lines = [
            f"Erased user {self.user!r}: {self.ratings:,} rating(s), any attributes, and their "
            f"rows in {self.models} model(s)."
        ]
        if self.still_in:
            lines.append(
                f"recsql never changes your tables, so their rows are still in "
                f"{' and '.join(self.still_in)}. It no longer reads them: the id is kept in "
                "recsql.erased_users for that."
            )
        if self.models:
            lines.append(
                "Until a refit, their ratings still count in item factors, item similarities, "
                "averages and other users' stored lists, so publishing waits for one. Fit and "
                "publish again to replace any snapshot."
            )
        return "\n".join(lines)

    __repr__ = __str__


def erase_user(db: Database, user: Any) -> EraseReport:
    """Remove a user's ratings and attributes, and every row of theirs from every model.

    A table that is read in place is never changed. Its rows of this user are left out from now on,
    by every list, fit and later load.
    """
    text = read_id(user, "user")
    with database.writing(db) as con:
        if has_table(con, "snapshot"):
            raise InputError("this is a snapshot: erase the user where it came from, and publish")
        con.execute("SET VARIABLE recsql_user = recsql._user_key(?)::VARCHAR", [text])
        ratings = _rows(con, "recsql.ratings")
        sources = registry.read(con)
        still_in = [
            source.source
            for role, source in sources.items()
            if role in registry.ROLES_WITH_USERS and source.in_place and _hide(con, source.query)
        ]
        deleted = sum(
            scalar(con, filled("queries/api/erase/by_id", table=table))
            for table in ("rating_log", "user_rows")
            if has_table(con, table)
        )
        models = _erase_from_models(con)
        if not (models or still_in or deleted):
            raise InputError(f"recsql holds nothing of a user {text!r}: check the id")
        con.execute("RESET VARIABLE recsql_user")
        if still_in:
            registry.write(con, sources)
            schema.install(con)
    return EraseReport(text, ratings, models, tuple(still_in))


def _erase_from_models(con: Connection) -> int:
    """Delete every row that names the user, by number and then by id. Gives the models hit."""
    models = scalar(con, script("queries/api/erase/mark_models"))
    by_id = schema.model_tables(con, "user_id")
    numbered = [(table, "user_no") for table in schema.model_tables(con, "user_no")]
    for table, column in [*numbered, _AS_A_NEIGHBOUR]:
        if table not in by_id:
            con.execute(filled("queries/api/erase/by_number", table=table, column=column))
    for table in by_id:
        con.execute(filled("queries/api/erase/by_id", table=table))
    return models


def _rows(con: Connection, relation: str) -> int:
    return scalar(con, filled("queries/api/erase/count", rows=relation))


def _hide(con: Connection, query: str) -> bool:
    """Record the id as this source spells it. False if the source does not have it."""
    if found := _rows(con, f"({query})"):
        con.execute(filled("queries/api/erase/hide", rows=query))
    return bool(found)
