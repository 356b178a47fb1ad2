"""`recsql.publish`: a snapshot of the models for dashboards to read."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError, ModelError, OptionError
from recsql.runtime.sqlfiles import filled, identifier, script
from recsql.store import database, files, schema
from recsql.store.copying import copy_rows, copy_table, in_current_format
from recsql.store.database import Database, record, registered, scalar
from recsql.store.database_errors import explained
from recsql.store.event_views import create_rating_rows
from recsql.store.replacing import replacing


def publish(db: Database, out: str | os.PathLike[str], *, item_columns: Iterable[str] = ()) -> Path:
    """Write a snapshot of `db` and swap it in at `out`, which is returned. `db` is only read.

    It holds the models, views and macros, the events that count, the items' titles and their
    `item_columns`, and nothing else of the user's. A reader of `out` sees the whole earlier
    snapshot or the whole new one.
    """
    target = files.checked_path(out)
    with database.reading(db) as given, database.transaction(given):
        path = record(given, script("queries/store/state"))["path"]
        origin = Path(path) if path and Path(path).exists() else None
        if origin and target.exists() and target.samefile(origin):
            raise DatabaseError(f"{target} is the database itself: publish to another file")
        carried = _carried(given, item_columns)
        with in_current_format(given) as source, replacing(target) as draft:
            _check_models(source)
            _check_replaceable(target, draft.parent)
            files.create_file(draft)
            with files.open_file(draft, read_only=False) as con:
                with database.transaction(con):
                    _fill(con, source, carried)
                con.execute("CHECKPOINT")  # closing would do it too, but would hide a full disk
            if origin:  # no more people may read a new snapshot than may read its source
                draft.chmod(draft.stat().st_mode & (origin.stat().st_mode | 0o600))
            # DuckDB would replay a log that was left there into the new file, or refuse to open it.
            files.log_of(target).unlink(missing_ok=True)
    return target


def check_nobody_was_erased(con: Connection, model: str | None = None) -> None:
    """Refuse to hand out a model's figures while an erased user's ratings are still in them."""
    found = con.execute("SELECT DISTINCT model FROM recsql.model_erasures").fetchall()
    if names := sorted(name for (name,) in found if model in (None, name)):
        raise ModelError(
            f"an erased user's ratings could be worked out from {', '.join(map(repr, names))}: "
            f"fit {'that model' if len(names) == 1 else 'those models'} again first"
        )


def _carried(source: Connection, wanted: Iterable[str]) -> list[str]:
    """The items' own spelling of each wanted column, less the two that always go."""
    columns = {name.lower(): name for name in source.sql("FROM recsql.items").columns}
    names = [wanted] if isinstance(wanted, str) else list(map(str, wanted))
    for name in names:
        if name.lower() not in columns:
            raise OptionError(
                f"item_columns must be among {', '.join(columns.values())}, not {name!r}"
            )
    kept = {name.lower() for name in names} - {"item_id", "title"}
    return [name for lowered, name in columns.items() if lowered in kept]


def _check_models(source: Connection) -> None:
    if not scalar(source, "SELECT count(*) FROM recsql.model_info"):
        raise ModelError("there is no model to publish: `fit` one first")
    check_nobody_was_erased(source)


def _check_replaceable(target: Path, folder: Path) -> None:
    if target.suffix == ".wal":
        raise DatabaseError(f"{target} needs another name: DuckDB keeps its logs in .wal files")
    with explained(target):
        if target.exists() and not _is_snapshot(target, folder):
            raise DatabaseError(
                f"{target} is not a snapshot as `publish` left it: choose another file, "
                "or remove that one"
            )


def _is_snapshot(path: Path, folder: Path) -> bool:
    """A writer is refused: it would go on logging to the .wal of the file that took its place."""
    try:
        con = files.open_file(path, read_only=True)
    except duckdb.Error as error:
        if "replaying WAL" not in str(error):
            raise
        # The log beside it is another file's.
        return _is_snapshot(Path(shutil.copyfile(path, folder / "earlier.duckdb")), folder)
    with con:
        is_snapshot = bool(scalar(con, script("queries/store/snapshot/is_snapshot")))
        if is_snapshot and not record(con, script("queries/store/state"))["read_only"]:
            raise DatabaseError(f"{path} is open for writing in this process: open it read-only")
        return is_snapshot


def _fill(con: Connection, source: Connection, carried: list[str]) -> None:
    con.execute("CREATE SCHEMA recsql")
    columns = "".join(f", i.{identifier(name)}" for name in carried)
    copy_table(con, source.sql(filled("queries/store/snapshot/items", columns=columns)), "_items")
    copy_table(con, source.sql(script("queries/store/snapshot/titles")), "_titles")
    copy_table(con, source.sql(script("queries/store/snapshot/events")), "_ratings")
    con.execute(script("queries/store/snapshot/sources"))
    copy_rows(
        con, source.sql("SELECT * EXCLUDE (options) FROM recsql.log_settings"), "log_settings"
    )
    create_rating_rows(con, "FROM recsql._ratings")
    schema.install(con)
    copy_rows(con, source.sql(script("queries/store/snapshot/roles")), "sources")
    for table in schema.model_tables(source):
        copy_rows(con, source.sql(f"FROM recsql.{table}"), table)
    schema.install(con)  # again, as the macros follow the kinds of model
    schema.carry_fingerprint(con, scalar(source, script("queries/store/fingerprint")))
    for name in ("digests", "row_digests"):
        digests = source.sql(script(f"queries/store/snapshot/{name}")).to_arrow_table()
        with registered(con, "_recsql_digests", digests):
            con.execute(script(f"queries/store/snapshot/carry_{name}"))
