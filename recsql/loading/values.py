"""Reading text as numbers, dates and booleans. A reading is taken only if every value fits it.

Readings are plain expressions rather than macros, because the views over users' own tables
hold them, and those must work wherever the file is attached.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from recsql.errors import InputError
from recsql.loading.job import Job
from recsql.loading.sources import Source
from recsql.runtime.sqlfiles import identifier, literal

NUMERIC_TYPE = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\)")
_MISSING_TEXT = ["", "?", "NULL", "null", "\\N", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>"]
# These could be words or codes, so they mean "missing" only among numbers and dates.
_MISSING_VALUE = [
    *_MISSING_TEXT,
    *("NA", "na", "None", "none", "NaT", "-", "--", ".", "unknown", "Unknown"),
    *("inf", "-inf", "Inf", "-Inf", "Infinity", "-Infinity"),
    *("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
]


@dataclass(frozen=True)
class Reading:
    """`value` converts the text, written `@`, and gives NULL where it does not fit."""

    value: str
    choice: tuple[str, str] | None = None  # the option and setting that select it over a rival

    def of(self, column: str) -> str:
        return self.value.replace("@", identifier(column))


def _if_like(pattern: str, value: str) -> str:
    return f"CASE WHEN regexp_full_match(@::VARCHAR, {literal(pattern)}) THEN {value} END"


def _decimal(mark: str, group: str) -> str:
    """No leading zeros and at most 15 whole digits: longer or padded ones are codes."""
    whole = rf"(0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}([{group} \xa0\x{{202f}}'’]\d{{3}})+)"  # noqa: RUF001
    pattern = rf"[-+−]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d{{1,2}})?"
    digits = f"translate(@, '−{mark}{group} \xa0\u202f''\u2019', '-.')"
    return _if_like(pattern, f"TRY_CAST({digits} AS DOUBLE)")


def _dates(pattern: str, *days: str) -> str:
    times = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", ", %H:%M", ", %H:%M:%S"]
    # Two-digit years go first, since %Y would read 24 as the year 24.
    years = [day.replace("%Y", year) for year in ("%y", "%Y") for day in days]
    formats = ", ".join(literal(day + time) for day in years for time in times)
    return _if_like(pattern, f"try_strptime(@, [{formats}])")


def _numeric_dates(order: str, marks: str) -> str:
    days = [mark.join([*order.split(), "%Y"]) for mark in marks]
    return _dates(r"\d\d?[/.-]\d\d?[/.-]\d\d.*", *days)


INTEGER = Reading("CASE WHEN TRY_CAST(@ AS BIGINT)::VARCHAR = @ THEN TRY_CAST(@ AS BIGINT) END")
NUMBERS = [
    Reading(_decimal(".", ","), ("decimal", "point")),
    Reading(_decimal(",", "."), ("decimal", "comma")),
]
# Spares millions of ratings the patterns above. It leaves them only 1.234, which may be ambiguous.
PLAIN_NUMBER = Reading(
    "CASE WHEN strlen(@) < 5 OR @ NOT LIKE '%.___' THEN TRY_CAST(@ AS DOUBLE) END"
)
BOOLEAN = Reading(_if_like("(?i)true|false", "TRY_CAST(@ AS BOOLEAN)"))
_ISO = r"\d{4}[-/]\d\d?[-/]\d\d?"
DATES = [
    Reading(
        "CASE WHEN strlen(@) IN (10, 19) AND instr(@, '-') = 5 OR "
        rf"regexp_full_match(@, '{_ISO}([ T][\d:.]+Z?)?') THEN TRY_CAST(@ AS TIMESTAMP) "
        rf"WHEN regexp_matches(@, '^{_ISO}[ T]') "
        r"THEN make_timestamp(epoch_us(TRY_CAST(replace(replace(@, ' +', '+'), ' -', '-') "
        "AS TIMESTAMPTZ))) END"
    ),
    Reading(_numeric_dates("%d %m", "/-."), ("dates", "day-first")),
    Reading(_numeric_dates("%m %d", "/-"), ("dates", "month-first")),
    Reading(_dates(r"\d\d?[ -][A-Za-z]{3,9}[ -]\d\d.*", "%d-%b-%Y", "%d %b %Y", "%d %B %Y")),
    Reading(_dates(r"[A-Za-z]{3,9} \d\d?, \d\d.*", "%b %d, %Y", "%B %d, %Y")),
]
_NUMBER = "TRY_CAST(@ AS DOUBLE)"
UNIX_TIME = Reading(
    f"make_timestamp(TRY_CAST({_NUMBER} * CASE WHEN strlen(@::VARCHAR) <= 10 THEN 1e6 "
    f"WHEN abs({_NUMBER}) < 1e11 THEN 1e6 WHEN abs({_NUMBER}) < 1e14 THEN 1e3 "
    f"WHEN abs({_NUMBER}) < 1e17 THEN 1 ELSE 1e-3 END AS BIGINT))"
)
_COMPACT_DATE = Reading(
    _if_like(r"(19|20)\d{6}(\d{6})?", "try_strptime(@::VARCHAR, ['%Y%m%d', '%Y%m%d%H%M%S'])")
)
SPREADSHEET_DAYS = Reading(
    f"CASE WHEN {_NUMBER} BETWEEN 25569 AND 73050 "
    f"THEN make_timestamp((({_NUMBER} - 25569) * 86400)::BIGINT * 1000000) END"
)
TIMES_AS_NUMBERS = [_COMPACT_DATE, SPREADSHEET_DAYS, UNIX_TIME]


def is_present(column: str, markers: Sequence[str] = _MISSING_VALUE) -> str:
    return f"{identifier(column)}::VARCHAR NOT IN ({', '.join(map(literal, markers))})"


def as_text(column: str) -> str:
    """Text with NULL for its missing markers, and one spelling of accents and spaces."""
    text = f"replace(nfc_normalize({identifier(column)}), chr(160), ' ')"
    return f"CASE WHEN {is_present(column, _MISSING_TEXT)} THEN {text} END"


def numbers_like(example: str) -> list[Reading]:
    """Readings of numbers that all carry the unit of `example`, such as $5, 12% or 90 min."""
    match = re.fullmatch(r"([$€£¥] ?|)[-+]?\d[\d.,]*( ?[%$€£¥]| [a-zA-Z]{1,4}|)", example)
    if not match or not any(match.groups()):
        return []
    pattern = f"^{re.escape(match[1])}(.+){re.escape(match[2])}$".replace("\\ ", " ")
    bare = f"regexp_extract(@, {literal(pattern)}, 1)"
    return [Reading(number.value.replace("@", bare), number.choice) for number in NUMBERS]


def misfit(column: str, reading: Reading) -> str:
    """The condition that a row has a value which `reading` cannot read."""
    return f"CASE WHEN ({reading.of(column)}) IS NULL THEN {is_present(column)} END"


def choose(job: Job, source: Source, column: str, readings: Sequence[Reading]) -> Reading | None:
    """The first reading that fits every value. If its rival fits too and differs, ask."""
    allowed = [reading for reading in readings if _is_allowed(job, reading)]
    fitting = (r for r in allowed if not source.has(job, misfit(column, r)))
    reading = next(fitting, None)
    if reading is None or reading.choice is None:
        return reading
    option, setting = reading.choice
    rival = next((r for r in fitting if r.choice and r.choice[0] == option), None)
    if rival is None or rival.choice is None:
        return reading
    differs = f"({reading.of(column)}) <> ({rival.of(column)})"
    if option == "decimal" and not (source.cells and source.cells.separator == ";"):
        # Only where semicolons separate the fields might 1.234 be a thousand and more.
        differs += f" AND contains({identifier(column)}, ',')"
    if source.has(job, differs) and (found := source.first(job, column, differs)):
        raise InputError(
            f"{found[0]}: {found[1]!r} in column {column!r} can be read in two ways: "
            f"give {option}={setting!r} or {option}={rival.choice[1]!r}"
        )
    return reading


def _is_allowed(job: Job, reading: Reading) -> bool:
    if reading.choice is None:
        return True
    option, setting = reading.choice
    return getattr(job.options, option) in (None, setting)


def best_misfit(
    job: Job, source: Source, column: str, readings: Sequence[Reading]
) -> tuple[float, str, str]:
    """For the reading that fits most: the share it fits, and its first misfit's place and value."""
    allowed = [reading for reading in readings if _is_allowed(job, reading)]
    shares = ", ".join(f"avg((({r.of(column)}) IS NOT NULL)::INT)" for r in allowed)
    sample = f"FROM {source.relation} WHERE {is_present(column)} LIMIT 2000"
    fits = job.con.execute(f"SELECT {shares} FROM ({sample})").fetchall()[0]
    share, best = max(zip(fits, allowed, strict=True), key=lambda pair: pair[0])
    place, value = source.first(job, column, misfit(column, best)) or (source.name, "")
    return share, place, value


def require(job: Job, source: Source, column: str, readings: Sequence[Reading], what: str) -> str:
    """The SQL that reads `column`, or an error at the first value that is not `what`."""
    if reading := choose(job, source, column, readings):
        return reading.of(column)
    _, place, value = best_misfit(job, source, column, readings)
    raise InputError(
        f"{place}: {value!r} in column {column!r} is not {what}: "
        "correct it, or name another column with columns="
    )
