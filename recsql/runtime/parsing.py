"""The ways of reading text as a number, a date or a boolean, for loading and for attributes.

Readings are plain SQL expressions rather than macros, because the views over users' own tables
hold them, and those must work wherever the file is attached.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from recsql.runtime.sqlfiles import filled, identifier, literal

MISSING_TEXT = ["", "?", "NULL", "null", "\\N", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>"]
# These could be words or codes, so they mean "missing" only among numbers and dates.
MISSING_VALUES = [
    *MISSING_TEXT,
    *("NA", "na", "None", "none", "NaT", "-", "--", ".", "unknown", "Unknown"),
    *("inf", "-inf", "Inf", "-Inf", "Infinity", "-Infinity"),
    *("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
]
_CELL = "@cell"
_GROUP_MARKS = " \xa0\u202f'\u2019"
_TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", ", %H:%M", ", %H:%M:%S"]
_TIMES += [", %I:%M %p", ", %I:%M:%S %p", " %H:%M:%S.%f"]
_WITH_UNIT = re.compile(r"([$€£¥] ?|)[-+]?\d[\d.,]*( ?[%$€£¥]| [a-zA-Z]{1,4}|)")


@dataclass(frozen=True)
class Reading:
    """`value` converts the text, written `@cell`, and gives NULL where it does not fit."""

    value: str
    choice: tuple[str, str] | None = None  # the option and setting that select it over a rival

    def of(self, column: str) -> str:
        return self.value.replace(_CELL, identifier(column))

    def otherwise(self, other: Reading) -> Reading:
        return Reading(f"coalesce({self.value}, {other.value})")


def text_list(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, texts))}]"


def inline(name: str, /, **parts: str) -> str:
    """sql/queries/<name>.sql filled in, on one line and with no comment, to stand inside SQL."""
    statement = re.sub(r"\A(--.*\n)+", "", filled(f"queries/{name}", **parts)).removesuffix(";")
    return re.sub(r"""('[^']*'|"[^"]*")|\n *""", lambda quoted: quoted[1] or " ", statement)


def reading(name: str, choice: tuple[str, str] | None = None, /, **parts: str) -> Reading:
    query = inline(f"runtime/parsing/{name}", cell=_CELL, **parts)
    return Reading(query.removeprefix("SELECT "), choice)


def _number(setting: str, mark: str, group: str) -> Reading:
    """No leading zeros and at most 15 whole digits: longer or padded ones are codes."""
    whole = rf"(0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}([{group}{_GROUP_MARKS}]\d{{3}})+)"
    pattern = rf"[-+−]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d{{1,2}})?"
    marks = literal(f"−{mark}{group}{_GROUP_MARKS}")
    return reading("number", ("decimal", setting), pattern=literal(pattern), marks=marks)


def _date(pattern: str, *days: str, setting: str | None = None) -> Reading:
    # Two-digit years go first, since %Y would read 24 as the year 24.
    formats = (day.replace("%Y", y) + time for y in ("%y", "%Y") for day in days for time in _TIMES)
    choice = ("dates", setting) if setting else None
    return reading("written_date", choice, pattern=literal(pattern), formats=text_list(formats))


INTEGER = reading("integer")
PLAIN_NUMBER = reading("plain_number")
NUMBERS = [_number("point", ".", ","), _number("comma", ",", ".")]
BOOLEAN = reading("boolean")
_IN_FIGURES = r"\d\d?[/.-]\d\d?[/.-]\d\d.*"
DATES = [
    reading("iso_date"),
    _date(_IN_FIGURES, "%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y", setting="day-first"),
    _date(_IN_FIGURES, "%m/%d/%Y", "%m-%d-%Y", setting="month-first"),
    _date(r"\d\d?[ -][A-Za-z]{3,9}[ -]\d\d.*", "%d-%b-%Y", "%d %b %Y", "%d %B %Y"),
    _date(r"[A-Za-z]{3,9} \d\d?, \d\d.*", "%b %d, %Y", "%B %d, %Y"),
    _date(r"\d{4}[/.-]\d\d?[/.-]\d.*", "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"),
]
UNIX_TIME = reading("unix_time")
SPREADSHEET_DAYS = reading("spreadsheet_days")
_COMPACT_DATE = reading(
    "written_date",
    pattern=literal(r"(19|20)\d{6}(\d{6})?"),
    formats=text_list(["%Y%m%d", "%Y%m%d%H%M%S"]),
)
TIMES_AS_NUMBERS = [_COMPACT_DATE, SPREADSHEET_DAYS, UNIX_TIME]


def numbers_like(example: str) -> list[Reading]:
    """Readings of numbers that all carry the unit of `example`, such as $5, 12% or 90 min."""
    match = _WITH_UNIT.fullmatch(example)
    if not match or not any(match.groups()):
        return []
    pattern = f"^{re.escape(match[1])}(.+){re.escape(match[2])}$".replace("\\ ", " ")
    bare = f"regexp_extract({_CELL}, {literal(pattern)}, 1)"
    return [Reading(number.value.replace(_CELL, bare), number.choice) for number in NUMBERS]
