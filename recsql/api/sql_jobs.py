"""The UDF behind the macros `recsql.fit` and `recsql.evaluate` (sql/macros/jobs/).

The calling connection is busy with its query, so a job runs on a cursor, in a transaction of its
own. A function belongs to the whole database and a cursor to one connection, so each connection
gets a function of its own, which the macros find through a variable.
"""

import json
import secrets
from dataclasses import asdict
from threading import Lock
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.errors import DatabaseError, OptionError, RecsqlError
from recsql.runtime.sqlfiles import identifier, script
from recsql.store.database import scalar
lazy from recsql.api.fit import fit
lazy from recsql.evaluation.run import evaluate

# DuckDB joins its threads to change their number, and the job may be running on one of them.
_SETTINGS = ("threads", "memory_limit")


def register(con: Connection) -> None:
    """Let this connection fit and evaluate in SQL."""
    cursor, one_at_a_time = con.cursor(), Lock()

    def run(job: str, arguments: str, is_own: bool, name: str, fingerprint: str) -> dict[str, Any]:
        try:
            with one_at_a_time:
                _follow_caller(cursor, is_own, name, fingerprint)
                return {"result": _JOBS[job](cursor, _parsed(arguments)), "problem": None}
        except RecsqlError as error:  # raised here, it would reach the caller with a traceback
            return {"result": None, "problem": str(error)}

    function = f"_recsql_job_{secrets.token_hex(8)}"
    con.create_function(
        function,
        run,
        ["VARCHAR", "VARCHAR", "BOOLEAN", "VARCHAR", "VARCHAR"],
        "STRUCT(result VARCHAR, problem VARCHAR)",
        side_effects=True,
    )
    call = script("queries/api/call").replace("@function", function)
    call = call.replace("@fingerprint", script("queries/store/fingerprint").rstrip(";"))
    con.execute("SET VARIABLE recsql_job_call = ?", [call])


def _follow_caller(cursor: Connection, is_own: bool, name: str, fingerprint: str) -> None:
    """Turn the cursor to the caller's database, and make sure that it sees the same ratings."""
    if not is_own:
        raise DatabaseError("this macro belongs to another database: USE that database first")
    cursor.execute(f"USE {identifier(name)}")
    if scalar(cursor, script("queries/store/fingerprint")) != fingerprint:
        raise DatabaseError("this transaction sees other ratings than are saved: COMMIT it first")


def _parsed(arguments: str) -> dict[str, Any]:
    named = json.loads(arguments)
    others = named.pop("options") or {}
    if not isinstance(others, dict):
        raise OptionError("options must be a struct, such as {sweeps: 50}")
    if "db" in others:
        raise OptionError("db is not an option in SQL: USE that database first")
    for name in _SETTINGS:
        if name in others:
            raise OptionError(f"{name} is not an option in SQL: run SET {name} = ... first")
    given = [*named.items(), *others.items()]
    return {name: value for name, value in given if value is not None or name == "model"}


def _fit(cursor: Connection, options: dict[str, Any]) -> str:
    return json.dumps([asdict(fit(cursor, **options))])


def _evaluate(cursor: Connection, options: dict[str, Any]) -> str:
    return evaluate(cursor, **options).write_json()


_JOBS = {"fit": _fit, "evaluate": _evaluate}
