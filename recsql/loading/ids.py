"""Typing ids so that none changes and no two become one."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import InputError
from recsql.loading.grid import Cells
from recsql.loading.job import Job, column_types
from recsql.loading.names import listed
from recsql.loading.sources import Source
from recsql.loading.values import INTEGER, NUMERIC_TYPE, misfit
from recsql.runtime.sqlfiles import identifier, literal, script
from recsql.store.database import scalar


def not_found(source: Source, meaning: str) -> InputError:
    or_else = (
        ", or give header=False if they are data" if source.cells and source.has_header else ""
    )
    return InputError(
        f"{source.name}: none of the columns {listed(source.types)} is known to be {meaning}: "
        f"name it with columns={{{meaning!r}: ...}}{or_else}"
    )


def expression(job: Job, source: Source, column: str) -> str:
    """The SQL that reads an id column. Text becomes BIGINT only if every id survives that."""
    name, kind = identifier(column), source.types[column]
    if kind.endswith("]") or kind.startswith(("STRUCT", "MAP")):
        raise InputError(f"{source.name}: column {column!r} holds several values, not one id")
    if kind in ("FLOAT", "DOUBLE"):
        return f"nullif({name}, 'nan')"
    if source.cells is None:
        return f"{name}::VARCHAR" if kind.startswith("ENUM") else name
    _check_ends_in_data(source.cells, column)
    if _are_plain_digits(source.cells.table[column]):
        return f"{name}::BIGINT"
    # Among whole numbers, a marker such as NULL is a missing id. Among words it is a word.
    are_numbers = not source.has(job, misfit(column, INTEGER))
    value = INTEGER.of(column) if are_numbers else name
    if not job.options.skip_blank_ids and (
        found := source.first(job, column, f"({value}) IS NULL")
    ):
        raise InputError(
            f"{found[0]}: column {column!r} has no id: correct it, or give skip_blank_ids=True"
        )
    if not are_numbers:
        _check_text_ids(job, source, column)
    return value


def _are_plain_digits(cells: pa.ChunkedArray) -> bool:
    """The usual case, which Arrow sees several times sooner than a cast there and back does."""
    if cells.null_count or not pc.all(pc.ascii_is_decimal(cells)).as_py():
        return False
    lengths = pc.binary_length(cells)
    padded = pc.and_(pc.starts_with(cells, "0"), pc.greater(lengths, 1))
    return pc.max(lengths).as_py() <= 18 and not pc.any(padded).as_py()


def _check_ends_in_data(cells: Cells, column: str) -> None:
    for row in cells.table[-1:].to_pylist():
        text = (row.pop(column) or "").lower()
        stands_alone = row and not any(row.values()) and " " in text
        is_footer = stands_alone and " " not in (cells.table[column][0].as_py() or "")
        if is_footer or text.rstrip(":") in ("total", "totals", "grand total"):
            place = cells.place(cells.table.num_rows - 1)
            raise InputError(f"{place}: this is a footer or a row of totals, not data: remove it")


def _check_text_ids(job: Job, source: Source, column: str) -> None:
    """Ids are never changed, so point out those that may be one id spelled in two ways."""
    names = list(source.types)[:2]
    is_header = " AND ".join(f"{identifier(name)}::VARCHAR = {literal(name)}" for name in names)
    if source.has(job, is_header) and (found := source.first(job, column, is_header)):
        raise InputError(f"{found[0]}: the header appears again: remove that line")
    if not source.has(job, rf"NOT regexp_full_match({identifier(column)}, '\d+\.0')"):
        job.notes.append(f"{source.name}: the ids in column {column!r} end in .0, and stay text")
    rows = f"(SELECT {identifier(column)} AS id FROM {source.relation})"
    query = script("queries/loading/similar_ids").replace("_new_ids", rows)
    for one, other, count in job.con.execute(query).fetchall():
        job.notes.append(
            f"{source.name}: {one!a} and {other!a} in column {column!r} are kept as different ids"
            + (f", as are {count - 1:,} more such pairs" if count > 1 else "")
        )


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
