"""Running SQL in the stock DuckDB command-line programs, which know nothing of Python."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

VERSIONS = ["2.0", "1.5"]
CHECKOUT = Path(__file__).parents[1]


class CliError(Exception):
    """What the CLI wrote to standard error when a statement failed."""


def binary(version):
    """The CLI's path. Without it the test is skipped, or fails where it is required."""
    if version == "1.5":
        found = os.environ.get("RECSQL_DUCKDB_15")
        remedy = "set RECSQL_DUCKDB_15 to its path"
    else:
        found = shutil.which("duckdb", path=Path(sys.executable).parent) or shutil.which("duckdb")
        remedy = "install duckdb-cli"
    if not found:
        stop = pytest.fail if os.environ.get("RECSQL_REQUIRE_ALL") else pytest.skip
        stop(f"needs the DuckDB CLI {version}: {remedy}")
    return found


def run_script(version, db, sql, read_only=True, cwd=CHECKOUT):
    """The rows, as dicts, of each statement that gives a result. `db` None is in memory."""
    command = [binary(version), "-init", os.devnull, "-batch", "-bail", "-json"]
    if db is not None:
        command += ["-readonly", str(db)] if read_only else [str(db)]
    done = subprocess.run(
        command, input=sql, capture_output=True, encoding="utf-8", cwd=cwd, timeout=120
    )
    if done.returncode:
        raise CliError(done.stderr)
    # The CLI 1.5 spells a result with no rows as "[{]".
    results, rest = [], done.stdout.replace("[{]\n", "[]\n").strip()
    while rest:
        rows, end = json.JSONDecoder().raw_decode(rest)
        results.append(rows)
        rest = rest[end:].lstrip()
    return results


def run_sql(version, db, sql, read_only=True):
    """The rows, as tuples, of the last statement that gives a result."""
    results = run_script(version, db, sql, read_only)
    return [tuple(row.values()) for row in results[-1]] if results else []
