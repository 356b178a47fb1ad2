"""Erasing a user from what recsql stores, and from what it reads of the user's own tables."""

from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.errors import InputError
from recsql.loading import registry
from recsql.runtime.sqlfiles import script
from recsql.serving.calls import as_texts, is_many
from recsql.store import database
from recsql.store.database import Database, has_table, scalar

_IS_THE_USER = "recsql._user_key(user_id)::VARCHAR = getvariable('recsql_user')"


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
                "averages and other users' stored lists. Publish again to replace any snapshot."
            )
        return "\n".join(lines)

    __repr__ = __str__


def erase_user(db: Database, user: Any) -> EraseReport:
    """Remove a user's ratings and attributes, and every row of theirs from every model.

    A table that is read in place is never changed. Its rows of this user are left out from now on,
    by every list, fit and later load.
    """
    if user is None or is_many(user):
        raise InputError(f"user must be one id, not {user!r}")
    [text] = as_texts(user)
    with database.writing(db) as con:
        if has_table(con, "snapshot"):
            raise InputError("this is a snapshot: erase the user where it came from, and publish")
        con.execute("SET VARIABLE recsql_user = ?", [_as_stored(con, text)])
        ratings = _rows(con, "recsql.ratings")
        models = _rows(con, "recsql.model_users")
        still_in = []
        for role, source in registry.read(con).items():
            if role in registry.ROLES_WITH_USERS and source.in_place and _hide(con, source.query):
                still_in.append(source.source)
        deleted = sum(
            scalar(con, f"DELETE FROM recsql.{table} WHERE {_IS_THE_USER}")
            for table in ("rating_log", "user_rows")
            if has_table(con, table)
        )
        if not (models or still_in or deleted):
            raise InputError(f"recsql holds nothing of a user {text!r}: check the id")
        con.execute(script("queries/api/erase_from_models"))
        con.execute("RESET VARIABLE recsql_user")
        if still_in:
            registry.write(con, registry.read(con))
    return EraseReport(text, ratings, models, tuple(still_in))


def _as_stored(con: Connection, text: str) -> str | None:
    """The id as its column prints it. The cast rounds 7.4 to 7, who is somebody else."""
    return scalar(con, script("queries/api/stored_id"), {"id": text})


def _rows(con: Connection, relation: str) -> int:
    return scalar(con, f"SELECT count(*) FROM {relation} WHERE {_IS_THE_USER}")


def _hide(con: Connection, query: str) -> bool:
    """Record the id as this source spells it. False if the source does not have it."""
    if not _rows(con, f"({query})"):
        return False
    con.execute(script("tables/erased_users"))
    con.execute(
        "INSERT OR IGNORE INTO recsql.erased_users "
        f"SELECT DISTINCT user_id::VARCHAR FROM ({query}) WHERE {_IS_THE_USER}"
    )
    return True
