"""Finding the table in rows of text cells, such as those of a CSV file or a sheet."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from pathlib import PurePath
from statistics import mode
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recsql.errors import InputError
from recsql.loading import published
from recsql.loading.names import ColumnNames, distinct_names

HEAD_ROWS = 100
PADDING = " \t\r\n\0\xa0\u3000\ufeff"
COMMENT_MARKS = ("#", "%", "//")
_BATCH_ROWS = 10_000


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip(PADDING))]

    @property
    def has_number(self) -> bool:
        return any(re.fullmatch(r"[-+]?\d[\d.,]*", cell) for cell in self.filled)

    @property
    def is_comment(self) -> bool:
        could_be_id = len(self.filled[0]) > 1 and " " not in self.filled[0] and self.has_number
        return self.filled[0].startswith(COMMENT_MARKS) and not could_be_id

    @property
    def is_title(self) -> bool:
        return self.is_comment or (len(self.filled) == 1 and not self.has_number)


@dataclass(frozen=True)
class Layout:
    names: list[str]
    first_line: int  # of the data
    has_header: bool
    skipped: int  # rows of titles and comments above the table


@dataclass(frozen=True)
class Cells:
    """A file's table as trimmed text, with NULL for blank cells and no blank rows."""

    table: pa.Table
    place: Callable[[int], str]  # says where in the file the row with this index is
    has_header: bool = True
    separator: str = ","


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(cell.strip(PADDING) for cell in row.cells))


def _is_remark(row: Row, head: Sequence[Row]) -> bool:
    """A row that starts like a comment, and fits the table neither as a header nor as data."""
    if not row.filled[0].startswith(COMMENT_MARKS):
        return False
    widths = [len(r.cells) for r in head if not r.filled[0].startswith(COMMENT_MARKS)]
    return bool(widths) and len(row.cells) not in widths and len(row.filled) not in widths


def known_header(head: Sequence[Row], role: str, columns: ColumnNames) -> Row | None:
    """The widest row that names the ids and has no data above it."""
    # Two id names make a header even under a full row of group names. One, such as "book" beside
    # a number or under a full row, could be a value.
    is_ratings = role == "ratings"
    found = []
    above: list[tuple[int, bool]] = []  # each row's width, and whether it has a number
    for row in head:
        cells, has_number = row.filled, row.has_number
        rivals = [is_data for width, is_data in above if width >= len(cells)]
        if not row.is_comment:
            above.append((len(cells), has_number))
        if len(rivals) > is_ratings or any(rivals) or _is_remark(row, head):
            continue
        if columns.is_header(role, cells[:1] if has_number and not is_ratings else cells):
            found.append(row)
    return max(found, key=lambda row: len(row.filled), default=None)


def find_layout(
    name: str, head: Sequence[Row], role: str, columns: ColumnNames, header: bool | None
) -> Layout:
    """Where the table starts among the first filled rows, and what its columns are called."""
    if not head:
        raise InputError(f"{name} is empty")
    first = None if header is False else known_header(head, role, columns)
    has_header = first is not None
    if first is None:
        first = next((row for row in head if not (row.is_title or _is_remark(row, head))), head[0])
        has_header = not first.has_number if header is None else header
    skipped = head.index(first)
    if has_header:
        names = distinct_names(cell.strip(PADDING) for cell in first.cells)
        below = head[skipped + 1 :]
        return Layout(names, below[0].line if below else first.line + 1, True, skipped)
    width = mode(len(row.cells) for row in head[skipped:])  # the first row may be the ragged one
    usual = published.column_names(PurePath(name).name, width)
    return Layout(usual or distinct_names([""] * width), first.line, False, skipped)


def data_rows(rows: Iterable[Row], layout: Layout) -> Iterator[Row]:
    return filled(row for row in rows if row.line >= layout.first_line)


def to_table(name: str, rows: Iterable[Row], layout: Layout) -> pa.Table:
    """The data rows as Arrow text. A row with too few cells or too many is refused."""
    width = len(layout.names)
    schema = pa.schema([(column, pa.string()) for column in layout.names])
    remaining = data_rows(rows, layout)
    batches = []
    while batch := list(islice(remaining, _BATCH_ROWS)):
        for line, cells in batch:
            if len(cells) != width and (len(cells) < width or "".join(cells[width:]).strip()):
                raise InputError(
                    f"{name}, line {line}: expected {width} fields but found {len(cells)}, "
                    f"starting with {cells[0][:40]!r}: correct or remove that line"
                )
        columns = islice(zip(*(row.cells for row in batch), strict=False), width)
        batches.append(pa.record_batch(list(columns), schema=schema))
    return pa.Table.from_batches(batches, schema)


def tidy(table: pa.Table) -> pa.Table:
    """Trim the cells, make blank ones NULL, and drop blank rows."""
    table = trimmed(table)
    if all(column.null_count for column in table.columns):
        return table.filter(reduce(pc.or_, map(pc.is_valid, table.columns)))
    return table


def trimmed(table: pa.Table) -> pa.Table:
    columns = [_trimmed(c) if c.type == pa.string() else c for c in table.columns]
    return pa.table(columns, names=distinct_names(table.column_names))


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    text = pc.utf8_trim(column, PADDING) if _may_be_padded(column) else column
    length = pc.binary_length(text)
    return pc.if_else(pc.equal(length, 0), None, text) if pc.min(length).as_py() == 0 else text


def _may_be_padded(column: pa.ChunkedArray) -> bool:
    """Whether any byte is a space, a control code or beyond ASCII: far quicker than trimming."""
    texts = (chunk.buffers()[2] for chunk in column.chunks)
    return any(np.frombuffer(text, np.int8).min() <= ord(" ") for text in texts if text)


def as_cells(
    name: str,
    table: pa.Table,
    layout: Layout,
    read_rows: Callable[[], Iterable[Row]],
    notes: list[str],
    separator: str = ",",
) -> Cells:
    def place(index: int) -> str:
        return f"{name}, line {next(islice(data_rows(read_rows(), layout), index, None)).line}"

    if layout.skipped:
        notes.append(f"{name}: skipped {layout.skipped} line(s) above the table")
    table = tidy(table)
    # A separator at the end of each line makes a last column with no name and no values.
    while table.column_names[-1] == f"column{table.num_columns}" and table.num_columns > 1:
        if table.columns[-1].null_count < table.num_rows:
            break
        table = table.remove_column(table.num_columns - 1)
    return Cells(table, place, layout.has_header, separator)
