"""Reading a source as ratings, and storing them."""

import re
from collections.abc import Sequence

from recsql.errors import InputError
from recsql.loading import ids, registry, values
from recsql.loading.job import Job, column_types
from recsql.loading.names import listed, simplified
from recsql.loading.registry import LOG, Stored
from recsql.loading.sources import Source
from recsql.runtime.sqlfiles import identifier, script
from recsql.store.database import scalar

_MEANINGS = ("user_id", "item_id", "rating", "rated_at")
_NOT_RATINGS = re.compile(
    r"quantity|qty|count|price|amount|total|cost|plays|clicks|views|units|(id|no|number)$"
    r"|^(year|month|day|week|hour|column1|index)"
)
_LEAST_TIMESTAMP = 1e7
_STAGED = "recsql._new_ratings"


def load_ratings(job: Job, sources: Sequence[Source], before: Stored | None) -> Stored:
    """Store the ratings, or point at them if they are a table in this database."""
    if len(sources) != 1:
        raise InputError(
            f"ratings must be one table, but got {listed(source.name for source in sources)}: "
            "load them one at a time, with append"
        )
    source = sources[0]
    adding_to = _check_intent(job, source, before)
    found = _find_columns(job, source)
    rows = _typed_rows(job, source, found)
    zero = job.options.zero or (adding_to.zero if adding_to else None)
    usable = registry.usable("rating" in found)
    if zero == "unrated" and "rating" in found:
        usable += " AND rating <> 0"

    if source.in_place and not adding_to:
        _check_values(job, source, found, f"({rows})", zero)
        job.con.execute(f"DROP TABLE IF EXISTS {LOG}")
        kept = f"SELECT * FROM ({rows}) WHERE {usable}"
        return Stored("ratings", source.name, True, source.relation, kept, found, zero)

    # The copy is what gets checked, so that text is parsed only once.
    table = _STAGED if adding_to else LOG
    columns = "user_id, item_id, rating" + (", rated_at" if "rated_at" in found else "")
    job.con.execute(f"CREATE OR REPLACE TABLE {table} AS SELECT {columns} FROM ({rows})")
    if _check_values(job, source, found, table, zero):
        job.con.execute(f"CREATE OR REPLACE TABLE {table} AS FROM {table} WHERE {usable}")
    if adding_to:
        _append(job, adding_to, found)
        found = adding_to.columns | found
    return Stored("ratings", source.name, False, LOG, registry.log_query(found), found, zero)


def _check_intent(job: Job, source: Source, before: Stored | None) -> Stored | None:
    """Refuse to lose ratings unasked. Gives the stored ratings if the new ones add to them."""
    if before is None or job.options.replace:
        return None
    if not before.in_place:
        if job.options.append:
            return before
        raise InputError("the database already has ratings: give append=True or replace=True")
    if source.relation == before.stored_in and not job.options.append:
        return None
    raise InputError(
        f"the ratings are read in place from {before.source}, which recsql never changes: "
        "INSERT into that table, or give replace=True"
    )


def _find_columns(job: Job, source: Source) -> dict[str, str]:
    """The source's column for each meaning that it has."""
    names = list(source.types)
    found = {meaning: job.columns.find(meaning, names) for meaning in _MEANINGS}
    if not source.has_header:
        spare = [name for name in names if name not in found.values()]
        open_meanings = [m for m in _MEANINGS if not found[m] and job.columns.chosen.get(m, m)]
        if len(spare) > len(open_meanings) and "rating" in open_meanings:
            raise InputError(
                f"{source.name} has no header and the columns {listed(names)}: "
                "say which is which, as in columns={'rating': 'column3'}"
            )
        found |= dict(zip(open_meanings, spare, strict=False))
    for meaning in _MEANINGS[:2]:
        if not found[meaning]:
            raise ids.not_found(source, meaning)
    if found["user_id"] == found["item_id"]:
        raise InputError(f"columns names {found['user_id']!r} as both user_id and item_id")
    unused = [name for name in names if name not in found.values()]
    if not found["rating"] and "rating" not in job.columns.chosen:
        _check_none_is_a_rating(job, source, unused)
    if unused:
        job.notes.append(f"{source.name}: did not use {listed(unused)}")
    return {meaning: name for meaning, name in found.items() if name}


def _check_none_is_a_rating(job: Job, source: Source, unused: Sequence[str]) -> None:
    """Ratings under an unusual name must not pass for purchases."""
    for name in unused:
        number = f"TRY_CAST(replace({identifier(name)}::VARCHAR, ',', '.') AS DOUBLE)"
        sample = f"SELECT {number} AS x FROM {source.relation} LIMIT 2000"
        query = f"SELECT max(abs(x)) <= 100 AND count(DISTINCT x) > 1 FROM ({sample})"
        if not _NOT_RATINGS.search(simplified(name)) and scalar(job.con, query):
            raise InputError(
                f"{source.name}: none of the columns {listed(source.types)} is known to be the "
                f"rating: give columns={{'rating': {name!r}}}, or {{'rating': None}} for purchases"
            )


def _typed_rows(job: Job, source: Source, found: dict[str, str]) -> str:
    user, item = (ids.expression(job, source, found[meaning]) for meaning in _MEANINGS[:2])
    rating = _rating(job, source, found["rating"]) if "rating" in found else "NULL"
    rated_at = _rated_at(job, source, found["rated_at"]) if "rated_at" in found else "NULL"
    return (
        f"SELECT {user} AS user_id, {item} AS item_id, ({rating})::DOUBLE AS rating, "
        f"({rated_at})::TIMESTAMP AS rated_at "
        f"FROM {source.relation}"
    )


def _rating(job: Job, source: Source, column: str) -> str:
    name, kind = identifier(column), source.types[column]
    if kind == "FLOAT":
        return f"{name}::VARCHAR"  # by its digits, or 3.3 would become 3.2999999523
    if kind == "BOOLEAN" or values.NUMERIC_TYPE.fullmatch(kind):
        return name
    if kind == "VARCHAR":
        readings = [values.PLAIN_NUMBER, *values.NUMBERS, values.BOOLEAN]
        return values.require(job, source, column, readings, "a rating")
    raise _not_ratings(source, column, kind)


def _not_ratings(source: Source, column: str, what: str) -> InputError:
    return InputError(
        f"{source.name}: column {column!r} holds {what}, not ratings: name the right one with "
        "columns={'rating': ...}, or give {'rating': None} for purchases"
    )


def _rated_at(job: Job, source: Source, column: str) -> str:
    name, kind = identifier(column), source.types[column]
    if kind == "TIMESTAMP WITH TIME ZONE":
        return f"make_timestamp(epoch_us({name}))"
    if kind.startswith(("DATE", "TIMESTAMP")):
        return name
    readings = values.TIMES_AS_NUMBERS + (values.DATES if kind == "VARCHAR" else [])
    if not source.has(job, f"{name} IS NOT NULL"):  # nothing to go by but the column's type
        return (values.DATES[0] if kind == "VARCHAR" else values.UNIX_TIME).of(column)
    return values.require(job, source, column, readings, "a date like the others")


def _check_values(
    job: Job, source: Source, found: dict[str, str], rows: str, zero: str | None
) -> bool:
    """Refuse what is probably not a rating. Note the rows to leave out, and say if any are."""
    query = script("queries/loading/check_ratings").replace("_new_ratings", rows)
    total, no_id, no_rating, zeros, low, high, mean = job.con.execute(query).fetchall()[0]
    if no_id:
        job.notes.append(f"{source.name}: left out {no_id:,} row(s) with no id")
    if "rating" not in found:
        no_rating = 0
    if total == no_id + no_rating:
        raise InputError(f"{source.name} holds no ratings")
    if no_rating:
        job.notes.append(f"{source.name}: left out {no_rating:,} row(s) with no rating")
    if (mean or 0) > _LEAST_TIMESTAMP:
        raise _not_ratings(source, found["rating"], f"timestamps or codes such as {high:.0f}")
    if zero is None and zeros > (total - no_id - no_rating) / 2 and low == 0 and high > 2:
        raise InputError(
            f"{source.name}: {zeros / total:.0%} of the ratings are 0 on a scale up to {high:g}: "
            "give zero='unrated' if 0 means not rated, or zero='rating' if it is the lowest rating"
        )
    if zero == "unrated" and zeros:
        job.notes.append(f"{source.name}: left out {zeros:,} row(s) where 0 means not rated")
    return bool(no_id or no_rating or (zero == "unrated" and zeros))


def _append(job: Job, before: Stored, found: dict[str, str]) -> None:
    if ("rating" in found) != ("rating" in before.columns):
        raise InputError("cannot mix rows that have a rating with rows that have none")
    kinds = {name: ids.common_type(job.con, name, [LOG, _STAGED]) for name in _MEANINGS[:2]}
    registry.retype_table(job.con, LOG, kinds)
    if "rated_at" in found and "rated_at" not in column_types(job.con, LOG):
        job.con.execute(f"ALTER TABLE {LOG} ADD COLUMN rated_at TIMESTAMP")
    job.con.execute(f"INSERT INTO {LOG} BY NAME {ids.retyped(job.con, _STAGED, kinds)}")
    job.con.execute(f"DROP TABLE {_STAGED}")
