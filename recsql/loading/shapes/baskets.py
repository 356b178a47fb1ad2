"""A basket per line: its items, perhaps after its user or its order id."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile, pairwise
from statistics import fmean

from recsql.loading.grid import Cells, Row
from recsql.loading.job import Job
from recsql.loading.names import simplified
from recsql.loading.shapes.sheet import Event, Sheet

_ITEMS = re.compile(r"(item|product|article|sku)(id)?s?\d*|baskets?")
_ORDERS = re.compile(r"(order|invoice|basket|transaction|receipt)(id|no|number)?|tid")
_SMALL_NUMBER = re.compile(r"-?(\d|10)([.,]\d*)?")
_LISTED = re.compile(r"""\s*(?:'([^']*)'|"([^"]*)"|([^,;|]+))\s*(?:[,;|]|$)""")
_MOST_OF_ONE_LENGTH = 0.8
_LEAST_SHARED = 0.1
_FEWEST_IN_DOUBT = 20


def shape(job: Job, sheet: Sheet) -> str | None:
    """Baskets differ in length, and share items between places. A faulty table does not."""
    header = _header(job, sheet)
    if header and (len(header.cells) > 2 or simplified(header.cells[-1]).endswith("s")):
        return "user-baskets" if job.columns.find("user_id", header.cells[:1]) else "baskets"
    # Lone cells at the top may be titles.
    every = (row.cells for row in _lines(sheet, None, sheet.head))
    lines = list(dropwhile(lambda line: len(line) == 1, every))
    commonest = max(Counter(map(len, lines)).values(), default=0)
    if commonest > min(len(lines) - 2, _MOST_OF_ONE_LENGTH * len(lines)):
        return None
    thirds = [bool(_SMALL_NUMBER.fullmatch(line[2])) for line in lines if len(line) > 2]
    are_ratings = sum(thirds) > 0.9 * len(thirds)
    if are_ratings or any("" in line for line in lines) or _shared(lines, 1) < _LEAST_SHARED:
        return None
    if _has_lists(sheet, None) or _shared(lines, 0) == 0:
        return "user-baskets"
    return _with_or_without_users(sheet, lines)


def _shared(lines: list[list[str]], place: int) -> float:
    """The share of the values in this place that other places hold too."""
    elsewhere = {item for line in lines for item in line[:place] + line[place + 1 :]}
    return fmean(line[place] in elsewhere for line in lines if len(line) > place)


def _with_or_without_users(sheet: Sheet, lines: list[list[str]]) -> str:
    """Users and items that are both numbered from 0 or 1 overlap by chance."""
    firsts = [line[0] for line in lines]
    if not all(map(str.isdecimal, firsts)):
        return "baskets"
    steps = {int(b) - int(a) for a, b in pairwise(firsts)}
    if steps == {1}:
        return "user-baskets"
    stand_out = len(set(firsts)) == len(firsts) or _shared(lines, 0) < _shared(lines, 1) / 2
    if min(steps) >= 0 or (stand_out and len(lines) >= _FEWEST_IN_DOUBT):
        raise sheet.error(
            sheet.head[0].line,
            "this is a basket per line: "
            "give shape='user-baskets' if lines start with their user, or shape='baskets' if not",
        )
    return "baskets"


def read(job: Job, sheet: Sheet, has_users: bool) -> Cells:
    header = _header(job, sheet)
    names = [*map(simplified, header.cells)] if header else []
    has_ids = len(names) > 1 and _ORDERS.fullmatch(names[0]) is not None
    has_counts = names[:2] == ["items", "item1"]  # as in "Item(s), Item 1, Item 2"
    # Numbered from 1, the baskets of two files would be taken for the same orders.
    first_id = zlib.crc32(repr([row.cells for row in sheet.head]).encode()) % 10**6 * 10**9

    def events() -> Iterator[Event]:
        for number, (line, cells) in enumerate(_lines(sheet, header, sheet.rows()), first_id + 1):
            order = cells[0] if has_ids else str(number)
            user = [cells[0].removesuffix(":")] * has_users
            for item in filter(None, cells[has_users or has_ids or has_counts :]):
                yield line, order, item, *user

    start = "its user" if has_users else "its order id" if has_ids else "no user"
    job.notes.append(f"{sheet.name}: read a basket per line, starting with {start}")
    return sheet.long(["order_id", "item_id", *["user_id"] * has_users], events())


def _header(job: Job, sheet: Sheet) -> Row | None:
    """A first row such as `user,items` or `item1,item2,item3`."""
    if not sheet.head or job.options.header is False:
        return None
    first, *others = sheet.head[0].cells
    is_id = job.columns.find("user_id", [first]) or _ORDERS.fullmatch(simplified(first))
    names = others if is_id and others else [first, *others]
    are_items = all(_ITEMS.fullmatch(simplified(name)) for name in names)
    is_data = any(set(names) & set(row.cells) for row in sheet.head[1:])
    return sheet.head[0] if job.options.header or (are_items and not is_data) else None


def _has_lists(sheet: Sheet, header: Row | None) -> bool:
    """Whether the last cell of a line lists all its items."""
    widths = {len(row.cells) for row in sheet.head}
    return max(widths, default=0) == len(header.cells) <= 2 if header else widths == {2}


def _lines(sheet: Sheet, header: Row | None, rows: Iterable[Row]) -> Iterator[Row]:
    """The rows below the header, with a cell for each item."""
    has_lists = _has_lists(sheet, header)
    for line, cells in rows:
        if not header or line > header.line:
            yield Row(line, cells[:-1] + _split(cells[-1].strip("[]{}")) if has_lists else cells)


def _split(listing: str) -> list[str]:
    if re.fullmatch(r"[\d ]+", listing):
        return listing.split()
    return ["".join(found).strip() for found in _LISTED.findall(listing)] or [""]
