"""`recsql.publish`: a snapshot of the models for dashboards to read."""

import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import psutil
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError, ModelError
from recsql.runtime.sqlfiles import identifier, script
from recsql.store import database, files, schema
from recsql.store.database import Database, registered, scalar
from recsql.store.database_errors import explained

_THIS_DATABASE = "FROM duckdb_databases() WHERE database_name = current_database()"


def publish(db: Database, out: str | os.PathLike[str]) -> Path:
    """Write a snapshot of `db` and swap it in at `out`, which is returned. `db` is only read.

    It holds the models, views and macros, the current ratings and the items' titles, and nothing
    else of the user's. A reader of `out` sees the whole earlier snapshot or the whole new one.
    """
    target = files.checked_path(out)
    with database.reading(db) as source:
        _check_source(source, target)
        with _workspace(target) as folder:
            _check_replaceable(target, folder)
            draft = folder / "draft.duckdb"
            files.create_file(draft)
            with database.transaction(source), files.open_file(draft, read_only=False) as con:
                with database.transaction(con):
                    _fill(con, source)
                con.execute("CHECKPOINT")  # closing would do it too, but would hide a full disk
            _swap(draft, target)
    return target


def _check_source(source: Connection, target: Path) -> None:
    path = scalar(source, f"SELECT path {_THIS_DATABASE}")
    if path and target.exists() and Path(path).exists() and target.samefile(path):
        raise DatabaseError(f"{target} is the database itself: publish to another file")
    if not scalar(source, "SELECT count(*) FROM recsql.model_info"):
        raise ModelError("there is no model to publish: `fit` one first")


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
        if is_snapshot and not scalar(con, f"SELECT readonly {_THIS_DATABASE}"):
            raise DatabaseError(f"{path} is open for writing in this process: open it read-only")
        return is_snapshot


@contextmanager
def _workspace(target: Path) -> Iterator[Path]:
    """A folder beside the target, named for this process. Those of dead processes are removed."""
    if not target.parent.is_dir():
        raise DatabaseError(f"the folder {target.parent} does not exist: make it first")
    prefix = f".{target.name}.publishing-"
    for folder in target.parent.glob(f"{glob.escape(prefix)}[0-9]*-*"):
        pid = folder.name.removeprefix(prefix).partition("-")[0]
        if not folder.name.startswith(prefix + _process_tag(int(pid))):
            shutil.rmtree(folder, ignore_errors=True)
    with TemporaryDirectory(prefix=prefix + _process_tag(os.getpid()), dir=target.parent) as name:
        yield Path(name)


def _process_tag(pid: int) -> str:
    """The id with the start time, since a container gives every run the same id."""
    with suppress(psutil.NoSuchProcess):
        return f"{pid}-{psutil.Process(pid).create_time():.0f}-"
    return "dead"


def _fill(con: Connection, source: Connection) -> None:
    con.execute("CREATE SCHEMA recsql")
    for name in ("ratings", "items"):
        rows = source.sql(script(f"queries/store/snapshot/{name}"))
        columns = zip(map(identifier, rows.columns), rows.types, strict=True)
        con.execute(f"CREATE TABLE recsql._{name} ({', '.join(f'{c} {t}' for c, t in columns)})")
        _copy(con, rows, f"_{name}")
    con.execute(script("queries/store/snapshot/sources"))
    schema.install_tables(con)
    for table in sorted(set(schema.model_tables(con)) & set(schema.model_tables(source))):
        _copy(con, source.sql(f"FROM recsql.{table}"), table)
    schema.install(con)
    # The rows are the same in another order, so a model that was current there is current here.
    con.execute(
        "UPDATE recsql.model_info SET fingerprint = ? WHERE fingerprint = ?",
        [scalar(each, script("queries/store/fingerprint")) for each in (con, source)],
    )


def _copy(con: Connection, rows: duckdb.DuckDBPyRelation, table: str) -> None:
    """Through Arrow, which asks nothing of the source: it may be read-only or in a transaction."""
    with registered(con, "_recsql_rows", rows.to_arrow_reader()):
        con.execute(f"INSERT INTO recsql.{table} BY NAME FROM _recsql_rows")


def _swap(draft: Path, target: Path) -> None:
    _sync(draft)
    if target.exists():
        shutil.copymode(target, draft)
    # DuckDB would replay a log that was left there into the new file, or refuse to open it.
    files.log_of(target).unlink(missing_ok=True)
    draft.replace(target)
    _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
