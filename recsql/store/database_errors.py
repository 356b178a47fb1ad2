"""Turning DuckDB's and the system's failures into one line that says what to do."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from recsql import errors
from recsql.errors import (
    DatabaseError,
    InputError,
    LimitError,
    ModelError,
    OptionError,
    RecsqlError,
)

_DISK_FULL = (
    r"No space left on device|Disk quota exceeded|File too large|max_temp_directory_size"
    r"|not enough space on the disk"
)
# What DuckDB or the system says, and what it means. A message can use the pattern's groups.
_FAULTS = {
    r"Conflicting lock is held in (?:.*/)?(?P<holder>.*?\(PID \d+\)).*in read-only mode": (
        "{db} is being read by {holder}: close it there, or point dashboards at a snapshot "
        "made by `recsql publish`"
    ),
    r"Conflicting lock is held in (?:.*/)?(?P<holder>.*?\(PID \d+\))": (
        "{db} is open for writing in {holder}: wait for it to finish, or close it there"
    ),
    r"Could not set lock|being used by another process|another process has locked": (
        "{db} is open in another process: wait for it to finish, or close it there"
    ),
    _DISK_FULL: "the disk is full{place}: free some space{or_temporary} and try again",
    r"No usable temporary directory": (
        "no temporary folder can be written: free some space, or set TMPDIR to another folder"
    ),
    r"Permission denied|Access is denied|Read-only file system": (
        "no permission{place}: check its access rights"
    ),
    r"replaying WAL": (
        "{db}.wal is damaged or belongs to another database: move it away, which loses any "
        "changes that only it holds"
    ),
    r"Corrupt database file|Could not read enough bytes|Serialization Error": (
        "{db} is damaged: restore it from a backup, or load and fit into a new file"
    ),
    r"database file with (?:storage )?version|newer version of DuckDB": (
        "{db} was written by another version of DuckDB: upgrade the duckdb package"
    ),
    r"Ambiguous reference to catalog or schema": (
        "a database named recsql hides the schema recsql: rename its file, or ATTACH it AS another"
    ),
    r"attached in read-only mode|launched in read-only mode": (
        "{db} is open read-only: open it for writing"
    ),
    r"Current transaction is aborted": "the connection's transaction has failed: roll it back",
    r"Connection already closed": "the connection is closed: open it again",
    r"[Cc]onflict on |write-write conflict": (
        "another connection is changing {db}: try again when it has finished"
    ),
}
# On a later line than the system's own words, which are in the user's language.
_HELD_ON_WINDOWS = re.compile(r"File is already open in\s+(?:.*\\)?(.*?\(PID \d+\))")
_OUT_OF_MEMORY = re.compile(r"Out of Memory|MemoryError|Cannot allocate memory|bad_alloc")
_IN_A_UDF = re.compile(r"while executing the UDF: (?P<kind>\w+)(?:: )?(?P<text>.*)")
# The SQL macros' complaints about an argument begin with its name.
_ABOUT_AN_ARGUMENT = re.compile(r"\w+ (must|needs|tries) ")


@contextmanager
def explained(db: object) -> Iterator[None]:
    """Raise what goes wrong around the database `db` as a RecsqlError."""
    try:
        yield
    except (duckdb.Error, OSError, MemoryError) as error:
        raise explanation(error, db) from error
    except InputError as error:
        # A reader blames its file for any failure, even one to write the unpacked copy.
        cause = error.__context__
        if isinstance(cause, OSError | duckdb.IOException) and re.search(_DISK_FULL, str(cause)):
            raise explanation(cause, db) from cause
        raise
    except ImportError as error:
        if "failed to map segment" in str(error):  # a library that `ulimit -v` has no room for
            raise explanation(MemoryError(), db) from error
        raise
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # DuckDB's word for Ctrl-C
            raise KeyboardInterrupt from None
        if str(error) == "can't start new thread":
            raise LimitError("no memory is left for another thread: give fewer threads") from error
        raise


def explanation(error: Exception, db: object) -> RecsqlError:
    text = str(error).partition("\n")[0]
    if in_udf := _IN_A_UDF.search(text):
        kind = getattr(errors, in_udf["kind"], None)
        if kind is not None:
            return kind(in_udf["text"])
    elif isinstance(error, duckdb.InvalidInputException) and "Cannot execute" not in text:
        # An error() call. Its text may hold a user's words, so no fault is read into it.
        kind = OptionError if _ABOUT_AN_ARGUMENT.match(first_line(error)) else ModelError
        return kind(first_line(error))
    if holder := _HELD_ON_WINDOWS.search(str(error)):
        return DatabaseError(
            f"{name_of(db)} is open in {holder[1]}: wait for it to finish, or close it there"
        )
    for pattern, message in _FAULTS.items():
        if found := re.search(pattern, text):
            place = _place(error)
            hint = "" if place else ", also in the temporary folder (TMPDIR),"
            words = {"db": name_of(db), "place": place, "or_temporary": hint}
            return DatabaseError(message.format(**words, **found.groupdict()))
    if isinstance(error, MemoryError | duckdb.OutOfMemoryException) or _OUT_OF_MEMORY.search(text):
        return LimitError(
            "out of memory: raise memory_limit or the process's cap, or use fewer threads"
        )
    return DatabaseError(first_line(error))


def name_of(db: object) -> str:
    return os.fspath(db) if isinstance(db, str | os.PathLike) else "the database"


def first_line(error: Exception) -> str:
    return re.sub(r"^[\w ]+ Error: ", "", str(error).partition("\n")[0])


def _place(error: Exception) -> str:
    """Where a write failed, if the error says so."""
    quoted = re.search(r"""["']([/\\].*?|\w:\\.*?)["'](?::|$)""", str(error).partition("\n")[0])
    if quoted is None:
        return ""
    folder = tempfile.tempdir
    if folder and quoted[1].startswith(f"{folder}{os.sep}recsql-"):
        return f" at {folder}, the temporary folder (TMPDIR)"
    return f" at {quoted[1]}"
