"""Reading CSV and its dialects as text cells."""

import csv
import glob
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

import duckdb
import pyarrow as pa

from recsql.errors import InputError
from recsql.loading import decoding, grid
from recsql.loading.files import File
from recsql.loading.grid import Cells, Layout, Row
from recsql.loading.job import Job
from recsql.sqlfiles import script

# Rarest in ordinary text first, which is how a tie is settled.
_SEPARATORS = ["::", "\t", ";", "|", ",", " "]


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quotes: str = "doubled"  # or "backslash", or "none" where a quote is plain text


def read(job: Job, file: File, role: str) -> Cells:
    file = decoding.as_utf8(job, file)
    head = list(islice(decoding.lines(file), grid.HEAD_ROWS))
    separator = _separator(job, head, role)

    failures = []
    for dialect in _dialects(separator):

        def read_rows(dialect: _Dialect = dialect) -> Iterator[Row]:
            return _rows(file.name, decoding.lines(file), dialect)

        try:
            first_rows = list(islice(grid.filled(read_rows()), grid.HEAD_ROWS))
            layout = grid.find_layout(file.name, first_rows, role, job.columns, job.options.header)
            table = _read_regular(job, file, dialect, layout)
            if table is None:
                table = grid.to_table(file.name, read_rows(), layout)
        except InputError as error:
            failures.append(error)
        else:
            return grid.as_cells(file.name, table, layout, read_rows, job.notes, separator)
    raise failures[0]


def _separator(job: Job, head: list[str], role: str) -> str:
    """The separator under which a header names the ids; with no such header, the sniffer's."""
    widths = {}
    for separator in _SEPARATORS[:-1]:
        split = partial(_cells_of, separator=separator)
        rows = list(grid.filled(Row(number, split(line)) for number, line in enumerate(head)))
        if header := grid.known_header(rows, role, job.columns):
            widths[separator] = len(header.filled)
    if widths:
        return max(widths, key=widths.__getitem__)
    lines = [line.strip() for line in head if line.strip()]
    # The sniffer knows single characters only, and is misled by titles, quoted text and padding.
    sample = [
        re.sub(" +", " ", re.sub(r'"[^"]*"', "x", line)).replace("::", "\x1f")
        for line in lines[len(lines) // 2 :]
    ]
    sniffer = csv.Sniffer()
    sniffer.preferred = ["\x1f", *_SEPARATORS[1:]]
    for separators in (sniffer.preferred[:-1], sniffer.preferred):
        with suppress(csv.Error):
            found = sniffer.sniff("\n".join(sample).replace("'", ""), "".join(separators))
            return found.delimiter.replace("\x1f", "::")
    return next((mark for mark in _SEPARATORS if lines and mark in lines[0]), ",")


def _cells_of(line: str, separator: str) -> list[str]:
    return [cell.strip(grid.PADDING + '"') for cell in line.split(separator)]


def _dialects(separator: str) -> list[_Dialect]:
    """The ways of quoting to try. The first that accounts for every line is taken."""
    if separator == "::":
        return [_Dialect(separator, "none")]
    unquoted = ["none"] if separator in "\t|" else []
    return [_Dialect(separator, quotes) for quotes in ["doubled", "backslash", *unquoted]]


def _rows(name: str, lines: Iterable[str], dialect: _Dialect) -> Iterator[Row]:
    """Each record with the number of the line where it starts."""
    if dialect.quotes == "none":
        yield from (Row(n, line.split(dialect.separator)) for n, line in enumerate(lines, 1))
        return
    if dialect.quotes == "backslash":
        lines = (line.replace("\\\\", "\ufffe").replace('\\"', '""') for line in lines)
        lines = (line.replace("\ufffe", "\\") for line in lines)
    csv.field_size_limit(max(csv.field_size_limit(), decoding.MAX_LINE))
    reader = csv.reader(
        (line.lstrip(" ") for line in lines),
        delimiter=dialect.separator,
        skipinitialspace=True,
        strict=True,
    )
    start = 1
    try:
        for cells in reader:
            yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {start}: a quoted field is not closed properly ({error})"
        ) from None


def _read_regular(job: Job, file: File, dialect: _Dialect, layout: Layout) -> pa.Table | None:
    """The rows by DuckDB's parallel reader, with nothing left for it to guess.

    None if it objects to any line: the csv module then reads the file, or says what is wrong.
    """
    if dialect.quotes == "backslash":
        return None
    settings = {
        "path": glob.escape(str(file.path.resolve())),
        "separator": dialect.separator,
        "quote": "" if dialect.quotes == "none" else '"',
        "skip": layout.first_line - 1,
        "columns": {f"c{place}": "VARCHAR" for place in range(len(layout.names))},
        "max_line": decoding.MAX_LINE,
    }
    # A cursor of its own, because an error would abort the load's transaction.
    with suppress(duckdb.InvalidInputException), job.con.cursor() as cursor:
        table = cursor.sql(script("loading/read_csv"), params=settings).to_arrow_table()
        return table.rename_columns(layout.names)
    return None
