"""Letting SQL read a caller's table of users, items, pairs or rules."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection
from duckdb import DuckDBPyRelation as Relation

from recsql.errors import InputError
from recsql.runtime.forks import check_not_forked
from recsql.runtime.sqlfiles import identifier, literal
from recsql.serving.calls import to_frame
from recsql.serving.ids import ID_COLUMNS, as_text, in_memory, is_many, is_table, read_ids
from recsql.store.database import registered, scalar
lazy from recsql.loading import LoadOptions, ids
lazy from recsql.loading.attributes import typed
lazy from recsql.loading.job import Job
lazy from recsql.loading.names import ColumnNames, listed
lazy from recsql.loading.sources import Source, open_sources

type Columns = tuple[str, ...]

# The apostrophe that our own CSV files put before an id that a spreadsheet would run as a formula.
_GUARD = literal("^'([=+@-])")


def as_source(given: Any, argument: str, columns: Columns) -> Any:
    """What `load` can read, from that or from rows, a dict, or a frame with unusual ids.

    Call it before any query: the caller's rows may still be streaming from the same connection.
    """
    check_not_forked()
    if isinstance(given, str | os.PathLike):
        return given
    if is_table(given):
        return _with_plain_ids(given, argument)
    if isinstance(given, Mapping):
        if given and all(map(is_many, given.values())) and set(given) & _named_ids(given):
            return _from_columns(given, argument)
        given = given.items()
    if not is_many(given):
        raise InputError(f"{argument} must be a table, a file or rows, not {type(given).__name__}")
    if len(columns) == 1:
        return pl.DataFrame({columns[0]: read_ids(given, argument, columns[0])}, _texts(columns))
    rows = list(given)
    if rows and all(isinstance(row, str | os.PathLike) for row in rows):
        return rows
    return _from_rows(rows, argument, columns)


@contextmanager
def offered(
    con: Connection, source: Any, argument: str, columns: Columns, *, others: bool = False
) -> Iterator[str]:
    """A name by which SQL reads `columns` of a source, in order, and with `others` the rest too."""
    is_of_pairs = columns[:2] == ID_COLUMNS
    role = "ratings" if is_of_pairs else columns[0].replace("_id", "s")
    with TemporaryDirectory(prefix="recsql-") as scratch, ExitStack() as cleanup:
        options = LoadOptions(shape="long", skip_blank_ids=argument != "pairs")
        job = Job(con, options, ColumnNames(None), Path(scratch), cleanup)
        try:
            opened, *more = open_sources(job, source, role)
        except InputError as error:
            error.args = (re.sub(rf"^{role}\b", argument, str(error)),)
            raise
        if more:
            raise InputError(f"{argument} must be one table")
        found = _located(job, opened, argument, columns, role)
        if others:
            found = {name: name for name in opened.types if name.lower() not in columns} | found
            found = {name: found[name] for name in opened.types if name in found}
        selected = [
            f"{_value(job, opened, name, meaning, argument)} AS {identifier(meaning)}"
            for name, meaning in found.items()
        ]
        rows = con.sql(f"SELECT {', '.join(selected)} FROM {opened.relation}")
        with registered(con, name := f"_recsql_{argument}", rows):
            yield name


def _located(
    job: Job, opened: Source, argument: str, columns: Columns, role: str
) -> dict[str, str]:
    """The source's name for each of `columns`."""
    names, found = list(opened.types), {}
    for place, meaning in enumerate(columns):
        if not opened.has_header:
            name = names[place] if place < len(names) else None
        elif meaning in ID_COLUMNS and role != "ratings":
            name = job.columns.find_id(role, names)
        elif meaning in (*ID_COLUMNS, "rating"):
            name = job.columns.find(meaning, names)
        else:
            name = next((name for name in names if name.lower() == meaning), None)
        if name is None:
            raise InputError(f"{argument} needs a column {meaning}; it has {listed(names)}")
        found[name] = meaning
    return found


def _value(job: Job, opened: Source, name: str, meaning: str, argument: str) -> str:
    if meaning not in ID_COLUMNS:
        is_text = opened.cells is not None
        return (
            typed(job, opened, name, is_label=meaning == "label") if is_text else identifier(name)
        )
    value, kind = ids.expression(job, opened, name), opened.types[name]
    if opened.cells and opened.has(job, f"regexp_matches({identifier(name)}, {_GUARD})"):
        return f"regexp_replace({value}, {_GUARD}, '\\1')"
    if kind not in ("FLOAT", "DOUBLE"):
        return value
    as_text(scalar(job.con, f"SELECT max(abs({value}))::DOUBLE FROM {opened.relation}"), argument)
    return ids.cast(value, kind, "VARCHAR")


def _named_ids(names: Any) -> set[str | None]:
    return {ColumnNames(None).find(kind, list(map(str, names))) for kind in ID_COLUMNS}


def _texts(columns: Columns) -> dict[str, Any]:
    return dict.fromkeys(columns, pl.String)


def _from_rows(rows: list[Any], argument: str, columns: Columns) -> pl.DataFrame:
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in rows]
    if rows and all(isinstance(row, Mapping) for row in rows):
        return _from_columns({name: [row.get(name) for row in rows] for name in rows[0]}, argument)
    if not all(is_many(row) and len(row) == len(columns) for row in rows):
        raise InputError(f"{argument} must have rows of ({', '.join(columns)})")
    if not rows:
        return pl.DataFrame(schema=_texts(columns))
    return _from_columns(dict(zip(columns, zip(*rows, strict=True), strict=True)), argument)


def _from_columns(columns: Mapping[str, Sequence[Any]], argument: str) -> pl.DataFrame:
    if len({len(values) for values in columns.values()}) > 1:
        raise InputError(f"{argument} must have columns of one length")
    named = _named_ids(columns)
    return pl.DataFrame(
        _id_series(name, values, argument)
        if name in named
        else pl.Series(name, values, strict=False)
        for name, values in columns.items()
    )


def _id_series(name: str, values: Any, argument: str) -> pl.Series:
    """Whole numbers if every id is one, and otherwise text."""
    texts = pl.Series(name, [as_text(value, argument) for value in values], pl.String)
    numbers = texts.cast(pl.Int64, strict=False)
    are_numbers = not any(isinstance(value, str | bytes) for value in values)
    return numbers if are_numbers and numbers.cast(pl.String).equals(texts) else texts


def _with_plain_ids(table: Any, argument: str) -> Any:
    """Arrow has no type for a 128-bit number or a Python object, so such ids go as text."""
    table = to_frame(table) if isinstance(table, Relation) else in_memory(table)
    if isinstance(table, pl.DataFrame):
        odd = table.select(pl.selectors.by_dtype(pl.Object, pl.Int128, pl.UInt128))
        return table.with_columns(_id_series(column.name, column, argument) for column in odd)
    if hasattr(type(table), "assign"):
        names = [name for name in _named_ids(table) if name and table[name].dtype == object]
        return table.assign(**{n: [as_text(value, argument) for value in table[n]] for n in names})
    return table
