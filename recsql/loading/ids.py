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
from recsql.loading.values import INTEGER, NUMERIC_TYPE, Reading, misfit
from recsql.runtime.sqlfiles import filled, identifier, literal
from recsql.store.database import scalar

_POINT = r"[.,]0+$"
_POINTED = Reading(INTEGER.value.replace("@cell", f"regexp_replace(@cell, '{_POINT}', '')"))
_WHOLE_FLOAT = Reading("CASE WHEN @cell = floor(@cell) THEN TRY_CAST(@cell AS BIGINT) END")


def not_found(source: Source, meaning: str) -> InputError:
    or_else = (
        ", or give header=False if they are data" if source.cells and source.has_header else ""
    )
    return InputError(
        f"{source.name}: none of the columns {listed(source.types)} is known to be {meaning}: "
        f"name it with columns={{{meaning!r}: ...}}{or_else}"
    )


def check_found(source: Source, found: dict[str, str]) -> None:
    """A log needs items, and users or else orders, which are then all guests'."""
    if not found.keys() & {"user_id", "order_id"}:
        raise not_found(source, "user_id")
    if "item_id" not in found:
        raise not_found(source, "item_id")


def expression(
    job: Job, source: Source, column: str, role: str = "", absent: Sequence[str] | None = None
) -> str:
    """The SQL that reads an id column. It gives BIGINT only if no two ids become one by that.

    With `absent`, a row may lack the id: it is blank there, or one of those words.
    """
    name, kind = identifier(column), source.types[column]
    if kind.endswith("]") or kind.startswith(("STRUCT", "MAP")):
        raise InputError(f"{source.name}: column {column!r} holds several values, not one id")
    is_id = "true"
    if absent:
        is_word = f"lower({name}::VARCHAR) IN ({', '.join(map(literal, absent))})"
        is_id = f"NOT {is_word}" if source.has(job, is_word) else is_id
    if source.cells:
        value, is_whole = _from_text(job, source, source.cells, column, is_id, absent is not None)
    elif kind in ("FLOAT", "DOUBLE"):  # as pandas makes of whole numbers when one is missing
        is_whole = not source.has(job, f"({_WHOLE_FLOAT.of(column)}) IS NULL AND isfinite({name})")
        value = _WHOLE_FLOAT.of(column) if is_whole else f"nullif({name}, 'nan')"
    else:
        value, is_whole = f"{name}::VARCHAR" if kind.startswith("ENUM") else name, False
    if is_whole and role in job.pointed_ids:
        value = f"({value})::DOUBLE::{job.pointed_ids[role]}"
    return value if is_id == "true" else f"CASE WHEN {is_id} THEN {value} END"


def _from_text(
    job: Job, source: Source, cells: Cells, column: str, is_id: str, may_lack: bool
) -> tuple[str, bool]:
    """The SQL that reads a text file's ids, and whether they are whole numbers."""
    name = identifier(column)
    _check_ends_in_data(cells, column)
    if _are_plain_digits(cells.table[column]):
        return f"{name}::BIGINT", True
    # Among whole numbers, a marker such as NULL is a missing id. Among words it is a word.
    readings = [INTEGER, _POINTED] if _is_pointed(cells.table[column]) else [INTEGER]
    fitting = (r for r in readings if not source.has(job, f"{is_id} AND {misfit(column, r)}"))
    whole = next(fitting, None)
    value = whole.of(column) if whole else name
    if not (may_lack or job.options.skip_blank_ids):
        check_present(job, source, column, f"({value}) IS NULL")
    if not whole:
        _check_text_ids(job, source, column)
    return value, whole is not None


def check_present(job: Job, source: Source, column: str, is_missing: str) -> None:
    if source.has(job, is_missing) and (found := source.first(job, column, is_missing)):
        raise InputError(
            f"{found[0]}: column {column!r} has no id: correct it, or give skip_blank_ids=True"
        )


def _is_pointed(cells: pa.ChunkedArray) -> bool:
    """Whether a program wrote ids as 7.0. A lone one among many is more likely an id of its own."""
    pointed = cells.filter(pc.match_substring_regex(cells, _POINT))
    return len(pointed) > len(cells) / 100 or pc.count_distinct(pointed).as_py() > 1


def pointed_types(con: Connection, table: str) -> dict[str, str]:
    """The types of those of user_id and item_id that are stored as 7.0, as format 1 did."""
    return dict(con.execute(filled("queries/loading/pointed_ids", table=table)).fetchall())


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
    is_rounded = (
        rf"contains({identifier(column)}, 'E+') AND {identifier(column)} ~ '\d[.,]\d+E\+\d+'"
    )
    if source.has(job, is_rounded) and (found := source.first(job, column, is_rounded)):
        raise InputError(
            f"{found[0]}: a spreadsheet rounded the id {found[1]!r} in column {column!r}, so "
            "different ids may have become one: export that column as text"
        )
    query = filled("queries/loading/similar_ids", id=identifier(column), source=source.relation)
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
        parts = {"id": column, "rows": relation, "via": via, "wanted": wanted}
        return scalar(con, filled("queries/loading/ids_fit", **parts))

    return next(
        wanted
        for wanted in (kinds[0], "BIGINT", "VARCHAR")
        if all(fits(*pair, wanted) for pair in zip(relations, kinds, strict=True))
    )


def with_one_type(con: Connection, column: str, relations: Sequence[str]) -> list[str]:
    """The relations, with their ids in a type that holds all of them."""
    kind = common_type(con, column, relations)
    return [f"({retyped(con, relation, {column: kind})})" for relation in relations]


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
    if all(kinds[name] == kind for name, kind in wanted.items()):
        return f"FROM {relation}"  # a live list plans each layer of its views anew
    return f"SELECT * REPLACE ({', '.join(casts)}) FROM {relation}"
