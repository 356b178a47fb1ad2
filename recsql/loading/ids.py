"""Typing ids so that none changes and no two become one."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection as Connection

from recsql.database import scalar
from recsql.errors import InputError
from recsql.loading.job import Job, column_types
from recsql.loading.names import listed
from recsql.loading.sources import Source
from recsql.loading.values import INTEGER, NUMERIC_TYPE
from recsql.sqlfiles import identifier


def not_found(source: Source, meaning: str) -> InputError:
    return InputError(
        f"{source.name}: none of the columns {listed(source.types)} is known to be {meaning}: "
        f"name it with columns={{{meaning!r}: ...}}, or give header=False if they are data"
    )


def expression(job: Job, source: Source, column: str) -> str:
    """The SQL that reads an id column. Text becomes BIGINT only if every id survives that."""
    name, kind = identifier(column), source.types[column]
    if kind.endswith("]") or kind.startswith(("STRUCT", "MAP")):
        raise InputError(f"{source.name}: column {column!r} holds several values, not one id")
    if source.cells is None:
        return f"{name}::VARCHAR" if kind.startswith("ENUM") else name
    cells = source.cells.table[column]
    if cells.null_count and (found := source.first(job, column, f"{name} IS NULL")):
        raise InputError(f"{found[0]}: column {column!r} has no id: correct or remove that line")
    if len(cells) and cells[-1].as_py().lower().rstrip(":") in ("total", "totals", "grand total"):
        place = source.cells.place(len(cells) - 1)
        raise InputError(f"{place}: this is a row of totals, not data: remove it")
    return name if source.has(job, f"({INTEGER.of(column)}) IS NULL") else f"{name}::BIGINT"


def common_type(con: Connection, column: str, relations: Sequence[str]) -> str:
    """The first relation's id type if the others' ids all fit it; otherwise a wider one."""
    kinds = [column_types(con, relation)[column] for relation in relations]

    def fits(relation: str, kind: str, wanted: str) -> bool:
        if wanted in (kind, "VARCHAR"):
            return True
        are_numbers = NUMERIC_TYPE.fullmatch(kind) and NUMERIC_TYPE.fullmatch(wanted)
        via = kind if are_numbers else "VARCHAR"
        back = f"TRY_CAST(TRY_CAST({column}::{via} AS {wanted}) AS {via})"
        changed = f"FROM {relation} WHERE {back} IS DISTINCT FROM {column}::{via}"
        return not scalar(con, f"SELECT EXISTS ({changed})")

    return next(
        wanted
        for wanted in (kinds[0], "BIGINT", "VARCHAR")
        if all(fits(*pair, wanted) for pair in zip(relations, kinds, strict=True))
    )


def cast(column: str, kind: str, wanted: str) -> str:
    """An id as another type. The float 7.0, as pandas makes of 7, is the id 7."""
    if kind == wanted:
        return column
    if wanted == "VARCHAR" and kind in ("FLOAT", "DOUBLE"):
        return rf"regexp_replace({column}::VARCHAR, '\.0$', '')"
    return f"TRY_CAST({column} AS {wanted})"


def retyped(con: Connection, relation: str, wanted: dict[str, str]) -> str:
    """A query for all of `relation`, with these id columns in these types."""
    kinds = column_types(con, relation)
    casts = [f"{cast(name, kinds[name], kind)} AS {name}" for name, kind in wanted.items()]
    return f"SELECT * REPLACE ({', '.join(casts)}) FROM {relation}"
