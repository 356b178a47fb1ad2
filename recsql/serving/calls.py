"""Calling a stored table macro from Python."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from numbers import Integral, Real
from typing import Any

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import OptionError
from recsql.runtime.sqlfiles import literal
from recsql.store.database import registered


def call(con: Connection, macro: str, *arguments: Any, **named: Any) -> pl.DataFrame:
    """The rows of `recsql.<macro>(...)`. A named argument that is None keeps its default.

    Arguments go in as quoted constants: with bound parameters, DuckDB plans the macro twice.
    """
    listed = [_constant(value) for value in arguments]
    listed += [
        f"{name} := {_constant(value)}" for name, value in named.items() if value is not None
    ]
    # CALL is bound once, where FROM is bound twice. .pl() would add an import of pyarrow.
    return pl.DataFrame(con.sql(f"CALL recsql.{macro}({', '.join(listed)})"))


def is_many(ids: Any) -> bool:
    return isinstance(ids, Iterable) and not isinstance(ids, str | bytes)


def as_texts(ids: Any) -> list[str]:
    """One id or many, as text, which SQL casts to the type that ids are stored in."""
    return [str(_plain(one)) for one in (ids if is_many(ids) else [ids]) if one is not None]


def checked_count(n: Any) -> int:
    if not isinstance(n, Integral) or not 1 <= int(n) < 2**63:
        raise OptionError(f"n must be a whole number from 1, not {n!r}")
    return int(n)


@contextmanager
def item_filters(
    con: Connection, allow: Any, deny: Any, among: Any, where: str | None
) -> Iterator[dict[str, Any]]:
    """The macro arguments `allow`, `deny` and `among`, with `where` folded into the last."""
    with ExitStack() as stack:
        if among is not None and not isinstance(among, str):
            stack.enter_context(registered(con, "_recsql_among", among))
            among = "_recsql_among"
        if where is not None:
            stack.enter_context(registered(con, "_recsql_matching", _matching(con, among, where)))
            among = "_recsql_matching"
        allow, deny = (None if ids is None else as_texts(ids) for ids in (allow, deny))
        yield {"allow": allow, "deny": deny, "among": among}


def _matching(con: Connection, among: str | None, where: str) -> pl.DataFrame:
    rows = con.sql(f"FROM query_table({literal(among or 'recsql.items')})")
    try:
        return rows.filter(where).select("item_id").pl()
    except duckdb.Error as error:
        raise OptionError(
            f"where must be a SQL condition on {', '.join(rows.columns)}: "
            + str(error).partition("\n")[0]
        ) from error


def _plain(value: Any) -> Any:
    """A Python value for an Arrow scalar, and 42 for the 42.0 that pandas makes of it."""
    value = value.as_py() if hasattr(value, "as_py") else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _constant(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]::VARCHAR[]"
    if value is None:
        return "NULL"
    if isinstance(value, bool | Integral):
        return str(value)
    return literal(str(_plain(value) if isinstance(value, Real) else value))
