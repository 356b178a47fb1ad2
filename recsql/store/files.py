"""Making and opening a database file, without harm to any file that is not ours."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
lazy import fcntl

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError

# The newest storage format that DuckDB 1.4 and 1.5, and so most BI drivers, can open.
STORAGE_VERSION = "v1.4.0"
_SIGNATURE, _SIGNATURE_AT = b"DUCK", 8

_opening = threading.Lock()


def checked_path(db: object) -> Path:
    if not isinstance(db, str | os.PathLike):
        raise DatabaseError(f"db must be a path or a DuckDB connection, not {type(db).__name__}")
    if os.fspath(db) == "" or os.fspath(db).startswith(":memory:"):
        raise DatabaseError("for a database in memory, pass an open connection: recsql.connect()")
    path = Path(os.path.realpath(Path(db).expanduser()))
    if path.name.lstrip(".").split(".")[0].lower() == "recsql":
        raise DatabaseError(
            f"{db} needs another name: DuckDB cannot tell a file named recsql from the schema"
        )
    return path


def create_file(path: Path) -> bool:
    """Make an empty database, whole or not at all. False if there is a file there already."""
    if not path.parent.is_dir():
        raise DatabaseError(f"the folder {path.parent} does not exist: check the path")
    check_writable(path)
    if log_of(path).exists() and not path.exists():
        log_of(path).unlink()  # a deleted database's log would be replayed into the new one
    with TemporaryDirectory(prefix=".recsql-", dir=path.parent) as folder:
        draft = Path(folder, "empty.duckdb")
        duckdb.connect(draft, config={"storage_compatibility_version": STORAGE_VERSION}).close()
        try:
            os.link(draft, path)  # unlike a rename, it never replaces a file
        except OSError:
            if path.exists():
                return False
            draft.rename(path)  # FAT and some network drives have no links
    return True


def open_file(db: object, *, read_only: bool, briefly: bool = False) -> Connection:
    """Open an existing database. `briefly` says that the connection ends with recsql's call."""
    path = checked_path(db)
    if not path.exists():
        raise DatabaseError(f"{db} does not exist: check the path, or make it with `load`")
    with _opening:
        held = _descriptor_of(path)
        # DuckDB would open a CSV file as a view in memory, and fetch an extension for SQLite.
        if not path.is_file() or not _has_signature(path, held):
            raise DatabaseError(f"{db} is not a DuckDB database: check the path")
        if not read_only:
            check_writable(path)
        if held is None and os.name == "posix":  # Windows does not say what a process holds
            con = duckdb.connect(path, read_only=read_only)
            con.execute("SET autoinstall_known_extensions = false")
            if briefly:
                con.execute("SET VARIABLE recsql_private = true")
        else:
            con = _join(path, held, read_only)
    con.execute("SET enable_progress_bar = false")
    return con


def is_private(con: Connection) -> bool:
    """Whether the database is open for just this call, so that its settings are nobody else's."""
    return con.execute("SELECT getvariable('recsql_private')").fetchall() == [(True,)]


def check_writable(path: Path) -> None:
    """The folder counts too, as DuckDB writes its log there, but only once the work is done."""
    for place in (path, path.parent):
        if place.exists() and not os.access(place, os.W_OK):
            raise DatabaseError(f"{place} is read-only: allow writing, or work on a copy elsewhere")


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def _descriptor_of(path: Path) -> int | None:
    """A descriptor by which this process already holds the file."""
    wanted = path.stat()
    for entry in Path("/dev/fd").glob("*"):
        with suppress(OSError):
            if os.path.samestat(os.fstat(int(entry.name)), wanted):
                return int(entry.name)
    return None


def _has_signature(path: Path, held: int | None) -> bool:
    # Closing any descriptor of a file drops this process's lock on it, so a held one is reused.
    try:
        if held is not None:
            return os.pread(held, len(_SIGNATURE), _SIGNATURE_AT) == _SIGNATURE
        with path.open("rb") as file:
            file.seek(_SIGNATURE_AT)
            return file.read(len(_SIGNATURE)) == _SIGNATURE
    except OSError:
        return True  # DuckDB cannot read it either, and says why


def _join(path: Path, held: int | None, read_only: bool) -> Connection:
    """Share the database that this process has open, in whichever mode that is."""
    for mode in (read_only, not read_only):
        try:
            return duckdb.connect(path, read_only=mode)
        except duckdb.ConnectionException:
            continue
        except duckdb.ResourceInUseException:
            if held is not None:
                _lock_again(held)
            break
    raise DatabaseError(
        f"{path} is already open in this process, attached or with other settings: "
        "pass that connection in place of the path"
    )


def _lock_again(held: int) -> None:
    """DuckDB's look at a file that another connection has attached drops that one's lock."""
    writes = fcntl.fcntl(held, fcntl.F_GETFL) & os.O_RDWR
    fcntl.lockf(held, (fcntl.LOCK_EX if writes else fcntl.LOCK_SH) | fcntl.LOCK_NB)
