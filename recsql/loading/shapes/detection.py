"""Telling the shape of ratings whose header does not name a user and an item."""

from recsql.loading import grid
from recsql.loading.grid import Cells
from recsql.loading.job import Job
from recsql.loading.shapes import baskets, blocks, matrix
from recsql.loading.shapes.sheet import HEAD_ROWS, Sheet

_FEWEST_NUMBERED = 10


def as_long(job: Job, sheet: Sheet) -> Cells | None:
    """The sheet with one event per row, or None if it is laid out so already."""
    match job.options.shape or _shape(job, sheet):
        case "matrix":
            return matrix.read(job, sheet)
        case "baskets" | "user-baskets" as shape:
            return baskets.read(job, sheet, has_users=shape == "user-baskets")
        case "user-blocks" | "item-blocks" as shape:
            return blocks.read(job, sheet, shape.removesuffix("-blocks") + "_id")
    return None


def _shape(job: Job, sheet: Sheet) -> str | None:
    head = sheet.head[: grid.HEAD_ROWS]
    if not head or job.columns.chosen.get("item_id"):
        return None
    if grid.known_header(head, "ratings", job.columns):
        return None
    blocks.check_absent(sheet)
    shape = "matrix" if matrix.is_one(job, sheet) else baskets.shape(job, sheet)
    if not shape and not job.columns.chosen.get("user_id"):
        _check_no_index(sheet)
    return shape


def _check_no_index(sheet: Sheet) -> None:
    """Row numbers, as pandas and R write them, must not pass for users."""
    line, cells = sheet.head[0]
    if len(cells) < 3:
        return
    if cells == ["", *map(str, range(len(cells) - 1))]:
        settings = "header=True and columns={'user_id': '0', 'item_id': '1', 'rating': '2'}"
    elif len(sheet.head) >= _FEWEST_NUMBERED and _starts_with_row_numbers(sheet):
        settings = (
            "columns={'user_id': 'column2', 'item_id': 'column3'}; if it is the user, give "
            "shape='long', or header=False and shape='matrix' for a column per item"
        )
    else:
        return
    raise sheet.error(line, f"the first column looks like an index of rows: give {settings}")


def _starts_with_row_numbers(sheet: Sheet) -> bool:
    """Whether no number repeats. A few rows can be of different users, so those must also rise."""
    seen: dict[int, None] = {}
    for _, (first, *_) in sheet.rows():
        if not first.isdecimal() or int(first) in seen:
            return False
        seen[int(first)] = None
    return len(seen) >= HEAD_ROWS or list(seen) == sorted(seen)
