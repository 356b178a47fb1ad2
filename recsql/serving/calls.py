"""Calling a stored table macro from Python."""

from numbers import Integral
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection
from duckdb import DuckDBPyRelation as Relation

from recsql.errors import OptionError
from recsql.runtime.sqlfiles import filled, identifier, literal
from recsql.serving.ids import ID_COLUMNS

# Arrow has no such types, and would hand over other numbers.
_WIDE_INTEGERS = {"hugeint": pl.Int128, "uhugeint": pl.UInt128}


def call(con: Connection, macro: str, *arguments: Any, **named: Any) -> pl.DataFrame:
    """The rows of `recsql.<macro>(...)`. A named argument that is None keeps its default.

    Arguments go in as quoted constants: with bound parameters, DuckDB plans the macro twice.
    """
    listed = [_constant(value) for value in arguments]
    listed += [
        f"{name} := {_constant(value)}" for name, value in named.items() if value is not None
    ]
    # CALL is bound once, where FROM is bound twice.
    return to_frame(con.sql(f"CALL recsql.{macro}({', '.join(listed)})"))


def to_frame(rows: Relation) -> pl.DataFrame:
    """As `rows.pl()`, which would import pyarrow, and keeping 128-bit ids exact."""
    kinds = zip(rows.columns, rows.types, strict=True)
    wide = {name: _WIDE_INTEGERS[kind.id] for name, kind in kinds if kind.id in _WIDE_INTEGERS}
    if not wide:
        return pl.DataFrame(rows)
    as_text = ", ".join(f"{name}::VARCHAR AS {name}" for name in map(identifier, wide))
    return pl.DataFrame(rows.project(f"* REPLACE ({as_text})")).with_columns(
        pl.col(name).cast(kind) for name, kind in wide.items()
    )


def id_types(con: Connection) -> dict[str, str]:
    """The SQL types that user_id and item_id are stored in."""
    kinds = con.sql("SELECT user_id, item_id FROM recsql.rating_rows").types
    return dict(zip(ID_COLUMNS, map(str, kinds), strict=True))


def typed_script(con: Connection, name: str) -> str:
    """A query of sql/queries/serving, with the ids' types in place of @user_id and @item_id."""
    return filled(f"queries/serving/{name}", **id_types(con))


def checked_count(n: Any) -> int:
    if not isinstance(n, Integral) or not 1 <= int(n) < 2**63:
        raise OptionError(f"n must be a whole number from 1, not {n!r}")
    return int(n)


def _constant(value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]::VARCHAR[]"
    return str(value) if isinstance(value, int) else literal(str(value))
