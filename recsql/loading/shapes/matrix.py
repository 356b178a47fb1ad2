"""A pivot table: a row per user and a column per item, or the other way round."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pyarrow.compute as pc

from recsql.loading.grid import Cells, Row
from recsql.loading.job import Job
from recsql.loading.names import simplified
from recsql.loading.shapes.sheet import Event, Sheet
from recsql.runtime.parsing import MISSING_VALUES

_EMPTY = frozenset(MISSING_VALUES)
_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?")
_TICKS = {"true": "1", "false": "0", "x": "1", "yes": "1", "no": "0"}
_TOTALS = {"total", "totals", "grandtotal", "all"}
_PLAIN_CORNERS = {"", "rowlabels", "indexlevel0", "unnamed0"}
_HIGHEST_STARS = 10
_HIGHEST_RATING = 100


class _Header(NamedTuple):
    line: int  # the last one above the cells
    corner: str
    labels: list[str]
    has_totals: bool = False


def is_one(job: Job, sheet: Sheet) -> bool:
    """Whether rows with names of their own hold numbers on one scale, most columns with gaps."""
    header = _header(job, sheet)
    if header is None or _NUMBER.fullmatch(header.corner):
        return False
    body = [row for row in sheet.head if row.line > header.line and not _is_total(header, row)]
    width = len(header.labels)
    texts = [_values(header, row) + [""] * width for row in body]
    columns = [{row[place] for row in texts} for place in range(width)]
    values = set().union(*columns) - {""}
    if not values or not all(map(_NUMBER.fullmatch, values)):
        return False
    if len({row.cells[0] for row in body}) < len(body):
        return False
    full = [_highest(column) for column in columns if "" not in column and "0" not in column]
    gapped = [_highest(column) for column in columns if "" in column or "0" in column]
    is_sparse = len(gapped) > len(full) and max(full, default=0) <= max(_HIGHEST_STARS, *gapped)
    are_numbered = all(map(_NUMBER.fullmatch, header.labels))
    is_named = _rows_are(job, header) or simplified(header.corner) in _PLAIN_CORNERS
    if not is_sparse and (max(full + gapped) > _HIGHEST_STARS or not is_named):
        return False
    if header.labels == [*map(str, range(width))] and width <= 4 and not header.corner:
        return False  # an index beside columns that pandas numbered
    if any(job.columns.find(meaning, header.labels) for meaning in ("rating", "rated_at")):
        return False
    if (is_named and (is_sparse or are_numbered)) or (is_sparse and width > 2 and not are_numbered):
        return True
    if width > 2:
        raise sheet.error(
            header.line,
            "this may be a row per user and a column per item: "
            "give shape='matrix' if so, or name the columns with columns=",
        )
    return False


def read(job: Job, sheet: Sheet) -> Cells:
    header = _header(job, sheet)
    if header is None:
        raise sheet.error(1, "a matrix needs a first row that names each column once")
    names = (
        ["item_id", "user_id"] if _rows_are(job, header) == "item_id" else ["user_id", "item_id"]
    )
    has_blanks = False

    def events() -> Iterator[Event]:
        nonlocal has_blanks
        seen = set()
        for row in sheet.rows():
            if row.line <= header.line or _is_total(header, row):
                continue
            if len(row.cells) > 1 + len(header.labels) + header.has_totals:
                raise sheet.error(row.line, "there are more cells than the header has columns")
            if row.cells[0] in seen:
                raise sheet.error(row.line, f"{row.cells[0][:40]!r} names an earlier row too")
            seen.add(row.cells[0])
            values = _values(header, row)
            has_blanks = has_blanks or "" in values or len(values) < len(header.labels)
            cells = zip(header.labels, values, strict=False)
            yield from ((row.line, row.cells[0], label, value) for label, value in cells if value)

    job.notes.append(f"{sheet.name}: read a row per {names[0][:4]} and a column per {names[1][:4]}")
    return _with_meaning(job, sheet, sheet.long([*names, "rating"], events()), has_blanks)


def _with_meaning(job: Job, sheet: Sheet, cells: Cells, has_blanks: bool) -> Cells:
    """Ones are purchases, and large whole numbers are counts. Without blanks, 0 may be the gap."""
    table, zero = cells.table, job.options.zero
    values = set(pc.unique(table["rating"]).to_pylist())
    is_zero = pc.equal(table["rating"], "0")
    are_ticks = values <= {"0", "1"} and not (has_blanks and "0" in values) and zero != "rating"
    are_counts = all(map(str.isdecimal, values)) and _highest(values) > _HIGHEST_RATING
    are_gaps = are_ticks or are_counts
    if "0" in values and not (are_gaps or has_blanks or zero):
        if pc.mean(is_zero).as_py() < 0.5:
            raise sheet.error(
                sheet.head[0].line,
                "this matrix has zeros and no blanks: give zero='unrated' if 0 means not rated, "
                "or zero='rating' if it is the lowest rating",
            )
        job.notes.append(f"{sheet.name}: took 0 for not rated; give zero='rating' if it is one")
        are_gaps = True
    if are_ticks:
        table = table.drop_columns("rating")
    elif are_counts and "rating" not in job.columns.chosen:
        table = table.rename_columns({"rating": "quantity"})
    if not are_gaps:
        return cells
    kept = pc.indices_nonzero(pc.invert(is_zero))
    return replace(cells, table=table.take(kept), place=lambda n: cells.place(kept[n].as_py()))


def _header(job: Job, sheet: Sheet) -> _Header | None:
    """The first row that names each column once. Spreadsheets and pandas put others above it."""
    width = max((len(row.cells) for row in sheet.head), default=0)
    if job.options.header is False:
        return _Header(0, "0", [*map(str, range(1, width))])
    for row, below in zip(sheet.head[:5], sheet.head[1:], strict=False):
        corner, *labels = row.cells
        if len(row.cells) == width > 2 and "" not in labels and len({*labels}) == len(labels):
            has_totals = simplified(labels[-1]) in _TOTALS
            header = _Header(row.line, corner, labels[: len(labels) - has_totals], has_totals)
            below_it = header._replace(line=below.line, corner=below.cells[0])
            return below_it if len(below.cells) == 1 and _rows_are(job, below_it) else header
        if row.cells[0] and row.has_number:
            break
    return None


def _rows_are(job: Job, header: _Header) -> str | None:
    meanings = {"user_id": "user_id", "item_id": "item_id", "title": "item_id"}
    if simplified(header.corner) == "name":  # as likely a person's
        return None
    return next(
        (side for m, side in meanings.items() if job.columns.find(m, [header.corner])), None
    )


def _is_total(header: _Header, row: Row) -> bool:
    return simplified(row.cells[0]) in _TOTALS - (set() if header.has_totals else {"all"})


def _values(header: _Header, row: Row) -> list[str]:
    cells = row.cells[1 : 1 + len(header.labels)]
    return ["" if x in _EMPTY else _TICKS.get(x.lower()) or x.removesuffix(".0") for x in cells]


def _highest(numbers: set[str]) -> float:
    return max((abs(float(number.replace(",", "."))) for number in numbers if number), default=0)
