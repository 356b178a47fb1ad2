"""Choosing how to read a column of text. A reading is taken only if every value fits it."""

import re
from collections.abc import Sequence

from recsql.errors import InputError
from recsql.loading.job import Job
from recsql.loading.sources import Source
from recsql.runtime import parsing
from recsql.runtime.parsing import (  # noqa: F401 (the rest of loading takes them from here)
    BOOLEAN,
    DATES,
    INTEGER,
    NUMBERS,
    PLAIN_NUMBER,
    SPREADSHEET_DAYS,
    TIMES_AS_NUMBERS,
    UNIX_TIME,
    Reading,
    numbers_like,
)
from recsql.runtime.sqlfiles import filled, identifier, literal

_IDS = re.compile(r"(?i:(\b|_)(id|sku|asin|code))$|[a-z](Id|ID|Code)$")
NUMERIC_TYPE = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\)")


def is_present(column: str, markers: Sequence[str] = parsing.MISSING_VALUES) -> str:
    return f"{identifier(column)}::VARCHAR NOT IN ({', '.join(map(literal, markers))})"


def as_text(column: str) -> str:
    """Text with NULL for its missing markers, and one spelling of accents and spaces.

    A column of ids, such as `parent_id`, keeps its spelling, so that it still joins.
    """
    if _IDS.search(column):
        name = identifier(column)
        return f"CASE WHEN {is_present(column, parsing.MISSING_TEXT)} THEN {name} END"
    return parsing.reading("text", missing=parsing.text_list(parsing.MISSING_TEXT)).of(column)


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
    query = filled(
        "queries/loading/read_shares",
        readings=", ".join(reading.of(column) for reading in allowed),
        source=source.relation,
        is_present=is_present(column),
    )
    fits = job.con.execute(query).fetchall()[0]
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
