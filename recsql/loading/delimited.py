"""Reading CSV and its dialects as text cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal

import duckdb
import pyarrow as pa

from recsql.errors import InputError
from recsql.loading import decoding, grid, shapes
from recsql.loading.files import File
from recsql.loading.grid import Cells, Layout, Row
from recsql.loading.job import Job
from recsql.runtime.sqlfiles import script

# Rarest in ordinary text first, which is how a tie is settled.
_SEPARATORS = ["::", "\t", ";", "|", ",", " "]


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoting: Literal["doubled", "backslash", "padded", "none"] = "doubled"


def read(job: Job, file: File, role: str) -> Cells:
    """The table under the first way of quoting that accounts for every line."""
    file = decoding.as_utf8(job, file)
    separator = _separator(job, list(islice(decoding.lines(file), grid.HEAD_ROWS)), role)
    failures = []
    for dialect in _dialects(file, separator):
        try:
            return _read_as(job, file, role, dialect)
        except InputError as error:
            failures.append(error)
    raise failures[0]


def _read_as(job: Job, file: File, role: str, dialect: _Dialect) -> Cells:
    rows = partial(_rows, file, dialect)
    sheet = shapes.Sheet(file.name, rows, dialect.separator)
    if role == "ratings" and (cells := shapes.as_long(job, sheet)):
        return cells
    head = list(islice(grid.filled(rows()), grid.HEAD_ROWS))
    layout = grid.find_layout(file.name, head, role, job.columns, job.options.header)
    table = grid.to_table(file.name, head, layout)
    if len(head) == grid.HEAD_ROWS:
        quick = _read_regular(job, file, dialect, layout)
        start = None if quick is None else grid.tidy(quick[: 2 * len(head)])[: len(table)]
        agrees = start is not None and start.equals(grid.tidy(table))
        table = quick if agrees else grid.to_table(file.name, rows(), layout)
    return grid.as_cells(file.name, table, layout, rows, job.notes, dialect.separator)


def _separator(job: Job, head: list[str], role: str) -> str:
    """The separator under which a header names the ids; with no such header, the sniffer's."""
    widths = {}
    for separator in (s for s in _SEPARATORS[:-1] if any(s in line for line in head)):
        rows = list(grid.filled(Row(0, line.replace('"', "").split(separator)) for line in head))
        if header := grid.known_header(rows, role, job.columns):
            widths[separator] = len(header.filled)
    if widths:
        return max(widths, key=widths.__getitem__)
    # The sniffer knows single characters only, and is misled by titles and quoted text.
    lines = [re.sub(r'"[^"]*"', "x", line.strip()) for line in head if line.strip()]
    lines = [line for line in lines if not line.startswith(grid.COMMENT_MARKS)] or lines
    sample = "\n".join(lines[len(lines) // 2 :]).replace("::", "\x1f").replace("'", "")
    sniffer = csv.Sniffer()
    sniffer.preferred = ["\x1f", *_SEPARATORS[1:-1]]
    with suppress(csv.Error):
        return sniffer.sniff(sample, "".join(sniffer.preferred)).delimiter.replace("\x1f", "::")
    return next((s for s in _SEPARATORS if sum(s in x for x in lines) > len(lines) / 3), ",")


def _dialects(file: File, separator: str) -> Iterator[_Dialect]:
    """The ways of quoting worth trying, likeliest first."""
    yield _Dialect(separator, "none" if separator == "::" else "doubled")
    if separator == "::" or not any('"' in line for line in decoding.lines(file)):
        return
    yield _Dialect(separator, "backslash")
    yield _Dialect(separator, "padded")
    # Tabs and bars need no quoting, so a quote may be text, unless most lines quote whole fields.
    whole_field = re.compile(rf'(^|[{separator}])"[^"]*"([{separator}]|\s*$)')
    quoted = [bool(whole_field.search(line)) for line in islice(decoding.lines(file), 100)]
    if separator in "\t|" and sum(quoted) < len(quoted) / 2:
        yield _Dialect(separator, "none")


def _rows(file: File, dialect: _Dialect) -> Iterator[Row]:
    """Each record, with the number of the line where it starts."""
    lines: Iterable[str] = decoding.lines(file)
    if dialect.quoting == "none":
        yield from (Row(n, line.split(dialect.separator)) for n, line in enumerate(lines, 1))
        return
    if dialect.quoting == "backslash":
        lines = map(partial(re.compile(r'\\(["\\])').sub, _unescaped), lines)
    if dialect.quoting == "padded":
        lines = map(partial(re.compile(rf'" +(?=[{dialect.separator}\r\n])').sub, '"'), lines)
    if dialect.separator == " ":
        lines = (line.rstrip() + "\n" for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), decoding.MAX_LINE))
    reader = csv.reader(lines, delimiter=dialect.separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{file.name}, line {start}: a quoted field is not closed properly ({error})"
        ) from None


def _unescaped(match: re.Match[str]) -> str:
    return match[1].replace('"', '""')


def _read_regular(job: Job, file: File, dialect: _Dialect, layout: Layout) -> pa.Table | None:
    """The rows by DuckDB's parallel reader, with nothing left for it to guess.

    None if it objects to any line: the csv module then reads the file, or says what is wrong.
    """
    if dialect.quoting not in ("doubled", "none"):
        return None
    settings = {
        "path": file.pattern,
        "separator": dialect.separator,
        "quote": "" if dialect.quoting == "none" else '"',
        "skip": layout.first_line - 1,
        "columns": {f"c{place}": "VARCHAR" for place in range(len(layout.names))},
        "max_line": decoding.MAX_LINE,
    }
    # A cursor of its own, because an error would abort the load's transaction.
    with suppress(duckdb.InvalidInputException), job.con.cursor() as cursor:
        table = cursor.sql(script("queries/loading/read_csv"), params=settings).to_arrow_table()
        return table.rename_columns(layout.names)
    return None
