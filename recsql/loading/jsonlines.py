"""Reading JSON Lines, or one JSON array of objects, as text cells."""

import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from recsql.errors import InputError
from recsql.loading import decoding, grid
from recsql.loading.files import File
from recsql.loading.grid import Cells
from recsql.loading.job import Job
from recsql.loading.names import distinct_names

# Numbers stay as they are written, to be typed by the same rules as those in any text file.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def read(job: Job, file: File, role: str) -> Cells:
    file = decoding.as_utf8(job, file)
    places: list[int] = []
    columns: dict[str, list[Any]] = {}
    with file.path.open(encoding=decoding.UTF8) as text:
        is_array = text.read(4096).lstrip().startswith("[")
    unit = "record" if is_array else "line"
    for number, record in _records(file, is_array):
        if not isinstance(record, dict):
            raise InputError(f"{file.name}, {unit} {number}: expected an object with named fields")
        for key in record:
            if key not in columns:
                columns[key] = [None] * len(places)
        for key, values in columns.items():
            values.append(record.get(key))
        places.append(number)
    if not columns:
        raise InputError(f"{file.name} is empty")
    names = distinct_names(key.strip() for key in columns)
    table = pa.table([_column(values) for values in columns.values()], names=names)
    return Cells(table, lambda index: f"{file.name}, {unit} {places[index]}")


def _records(file: File, is_array: bool) -> Iterator[tuple[int, Any]]:
    number = 1
    try:
        if is_array:
            yield from enumerate(_DECODER.decode(file.path.read_text(encoding=decoding.UTF8)), 1)
            return
        for number, line in enumerate(decoding.lines(file), 1):
            if line := line.strip(grid.PADDING):
                yield number, _DECODER.decode(line)
    except json.JSONDecodeError as error:
        line_number = number + error.lineno - 1
        raise InputError(f"{file.name}, line {line_number}: not JSON ({error.msg})") from None


def _column(values: list[Any]) -> pa.Array:
    if not any(isinstance(value, list) for value in values):
        return pa.array(map(_text, values), pa.string())
    lists = (value if isinstance(value, list | None) else [value] for value in values)
    return pa.array([value and [*map(_text, value)] for value in lists], pa.list_(pa.string()))


def _text(value: Any) -> str | None:
    if isinstance(value, str):
        return value.strip(grid.PADDING) or None
    return None if value is None else json.dumps(value, ensure_ascii=False)
