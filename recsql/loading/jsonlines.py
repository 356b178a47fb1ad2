"""Reading JSON Lines, or one JSON array of objects, as text cells."""

import json
from collections.abc import Iterator
from itertools import islice

import duckdb

from recsql.errors import InputError
from recsql.loading import decoding, grid
from recsql.loading.files import File
from recsql.loading.grid import Cells
from recsql.loading.job import Job
from recsql.runtime.parsing import reading
from recsql.runtime.sqlfiles import identifier, script


def read(job: Job, file: File, role: str) -> Cells:
    file = decoding.as_utf8(job, file)
    try:
        # A cursor of its own, because an error would abort the load's transaction.
        with job.con.cursor() as cursor:
            records = cursor.sql(script("queries/loading/read_json"), params={"path": file.pattern})
            are_lists = records.aggregate("bool_or(COLUMNS(*) LIKE '[%')").fetchall()[0]
            table = records.select(
                *map(_text, records.columns, are_lists, strict=True)
            ).to_arrow_table()
    except (duckdb.InvalidInputException, duckdb.BinderException) as error:
        raise InputError(
            _fault(file) or f"cannot read {file.name} as JSON: {str(error).splitlines()[0]}"
        ) from None
    return Cells(grid.trimmed(table), lambda index: next(islice(_values(file), index, None))[0])


def _text(key: str, is_list: bool) -> duckdb.Expression:
    value = reading("json_list").of(key) if is_list else f"{identifier(key)} ->> '$'"
    return duckdb.SQLExpression(value).alias(key.strip())


def _values(file: File) -> Iterator[tuple[str, object]]:
    """Each record with its place, which DuckDB does not tell exactly."""
    text, above = file.path.read_text(encoding=decoding.UTF8), 0
    try:
        if text.lstrip().startswith("["):
            yield from ((f"{file.name}, record {n}", x) for n, x in enumerate(json.loads(text), 1))
            return
        for above, line in enumerate(text.split("\n")):
            if line.strip():
                yield f"{file.name}, line {above + 1}", json.loads(line)
    except json.JSONDecodeError as bad:
        raise InputError(f"{file.name}, line {above + bad.lineno}: not JSON ({bad.msg})") from None


def _fault(file: File) -> str | None:
    place = None
    for place, value in _values(file):
        if not isinstance(value, dict):
            return f"{place}: expected an object with named fields"
    return None if place else f"{file.name} is empty"
