"""Ratings in blocks, each under a line such as `1:`, as in the Netflix Prize."""

import re
from collections.abc import Iterator
from dataclasses import replace

from recsql.loading.grid import Cells, Row
from recsql.loading.job import Job
from recsql.loading.shapes.sheet import Event, Sheet


def _is_heading(row: Row) -> bool:
    return len(row.cells) == 1 and re.fullmatch(r"[^\s:]+:", row.cells[0]) is not None


def check_absent(sheet: Sheet) -> None:
    """Nothing in such a file says whether a heading is a user or an item."""
    headings = [row for row in sheet.head if _is_heading(row)]
    if len(headings) > 1 or (headings and headings[0].cells[0][:-1].isdecimal()):
        line, (text,) = headings[0]
        raise sheet.error(
            line,
            f"{text[:40]!r} heads a block of rows: "
            "give shape='item-blocks' if it names an item, or shape='user-blocks' if a user",
        )


def read(job: Job, sheet: Sheet, heading: str) -> Cells:
    """A table without a header: the user, the item, and then the rest of each line."""
    width = max((len(row.cells) for row in sheet.head), default=1)

    def events() -> Iterator[Event]:
        owner = None
        for row in sheet.rows():
            other, *rest = row.cells
            if _is_heading(row):
                owner = other[:-1]
            elif owner is None:
                raise sheet.error(row.line, "expected a heading such as '1:' above this line")
            elif len(row.cells) != width:
                raise sheet.error(row.line, f"expected {width} fields but found {len(row.cells)}")
            else:
                yield row.line, *((owner, other) if heading == "user_id" else (other, owner)), *rest

    job.notes.append(f"{sheet.name}: took each block's heading for its {heading}")
    names = [f"column{place}" for place in range(1, width + 2)]
    return replace(sheet.long(names, events()), has_header=False)
