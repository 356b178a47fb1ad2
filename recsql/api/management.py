"""Listing and dropping models, and removing recsql from a database."""

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError, ModelError
from recsql.runtime.progress import log
from recsql.runtime.sqlfiles import identifier
from recsql.store import database, inventory, schema
from recsql.store.database import Database, scalar


def models(db: Database) -> pl.DataFrame:
    """One row for each model: its methods, size, thresholds and options."""
    with database.reading(db) as con:
        return con.sql("FROM recsql.models ORDER BY model").pl()


def drop_model(db: Database, model: str) -> None:
    """Delete one model. The ratings and the other models stay."""
    with database.writing(db) as con:
        names = [name for (name,) in con.execute("SELECT model FROM recsql.model_info").fetchall()]
        if model not in names:
            known = ", ".join(map(repr, sorted(names))) or "none"
            raise ModelError(f"no model is named {model!r}: this database has {known}")
        schema.delete_model_rows(con, model)


def migrate(db: Database) -> None:
    """Bring a database of an earlier release to today's format, as any first change would."""
    with database.reading_format(db) as (con, version):
        if version == schema.FORMAT_VERSION:
            return
        for lost in inventory.changed_sources(con).values():
            raise lost
    with database.writing(db):
        pass


def uninstall(db: Database, *, delete_ratings: bool = False) -> None:
    """Drop every table, view and macro that recsql made, and nothing else.

    Ratings that were loaded from a file or a frame may exist nowhere else, so they go only with
    `delete_ratings`. The schema stays if it holds objects of the user's.
    """
    with database.writing(db, migrate=False) as con:
        entries = inventory.entries(con)
        if ("rating_log", "TABLE") in entries and not delete_ratings:
            _check_log_is_empty(con)
        foreign = [entry.name for entry in entries if entry.name not in inventory.own_names()]
        for name, kind in entries:
            if name not in foreign:
                con.execute(f"DROP {kind} recsql.{identifier(name)}")
        if foreign:
            log.info(
                "The schema recsql stays, as it holds your own %s.", ", ".join(map(repr, foreign))
            )
        else:
            con.execute("DROP SCHEMA recsql")


def _check_log_is_empty(con: Connection) -> None:
    if count := scalar(con, "SELECT count(*) FROM recsql.rating_log"):
        raise DatabaseError(
            f"{count:,} ratings are stored only in recsql.rating_log: to keep them, run CREATE "
            "TABLE my_ratings AS FROM recsql.rating_log; then give delete_ratings=True "
            "(--delete-ratings)"
        )
