"""Running the real command, and seeing whether a database has changed."""

import shlex
import subprocess
import sys
from contextlib import contextmanager

import duckdb

RECSQL = [sys.executable, "-m", "recsql"]
QUICK_FIT = "--predictor bias --clustering none"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}


def run(line, cwd, prefix=(), **options):
    words = shlex.split(line) if isinstance(line, str) else line
    return subprocess.run([*prefix, *RECSQL, *words], cwd=cwd, **PIPES | options)


def refusal(line, cwd, **options):
    """The one line with which the command fails."""
    done = run(line, cwd, **options)
    assert done.returncode == 1, done.stderr
    [message] = done.stderr.splitlines()
    assert message.startswith("Error: ")
    return message


def contents(db):
    """Each table's row count and hash, by schema and name."""
    with duckdb.connect(db, read_only=True) as con:
        names = con.sql("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
        digest = "SELECT count(*), sum(hash(t)) FROM t"
        return {name: con.table(".".join(name)).query("t", digest).fetchall()[0] for name in names}


@contextmanager
def held(db, read_only):
    """Another process, which has the file open for the length of the block."""
    code = f"import duckdb, sys; con = duckdb.connect(sys.argv[1], read_only={read_only}); "
    command = [sys.executable, "-c", code + "print(flush=True); sys.stdin.read()", db]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        yield holder
