"""The query that reads a source's columns as the typed columns of a log."""

from recsql.errors import InputError
from recsql.loading import ids, values
from recsql.loading.job import Job
from recsql.loading.sources import Source
from recsql.loading.values import Reading
from recsql.runtime.sqlfiles import filled, identifier
from recsql.store.event_views import IN_UTC

_NOBODY = ("guest", "anonymous", "null", "none", "nan", "n/a", "na", "#n/a", "<na>", "\\n", "-", "")
_ACCOUNTANTS_MINUS = r"regexp_replace(@cell, '^\((.*)\)$|^(.*)-$', '-\1\2')"
_TIME_OF_DAY = Reading("try_strptime(@cell::VARCHAR, ['%I:%M %p', '%I:%M:%S %p'])::TIME").otherwise(
    Reading("TRY_CAST(@cell AS TIME)")
)


def typed_columns(job: Job, source: Source, found: dict[str, str]) -> dict[str, str]:
    """The SQL for each role that the source has, in the order of recsql.rating_log."""
    columns = _ids(job, source, found)
    order = {"order_id": columns.pop("order_id")} if "order_id" in columns else {}
    if "rating" in found:
        columns["rating"] = _number(job, source, found["rating"], "rating")
    if "rated_at" in found:
        columns["rated_at"] = f"({_time(job, source, found['rated_at'])})::TIMESTAMP"
    if clock := found.get("time_of_day"):
        time = values.require(job, source, clock, [_TIME_OF_DAY], "a time of day")
        columns["rated_at"] = f"({columns['rated_at']})::DATE + coalesce({time}, TIME '00:00')"
    if "sequence" in found:
        columns["sequence"] = _number(job, source, found["sequence"], "sequence")
    columns |= order
    if "quantity" in found:
        columns["quantity"] = _number(job, source, found["quantity"], "quantity")
    if name := found.get("event"):
        columns["event"] = (
            f"CASE WHEN {values.is_present(name)} THEN {identifier(name)}::VARCHAR END"
        )
    return columns


def query(source: Source, columns: dict[str, str]) -> str:
    named = ", ".join(f"{value} AS {role}" for role, value in columns.items())
    return filled("queries/loading/select", columns=named, rows=source.relation, condition="true")


def _ids(job: Job, source: Source, found: dict[str, str]) -> dict[str, str]:
    """An order's lines may lack a customer, as a guest's do, or an item, as postage does."""
    guest = [job.options.guest.lower(), f"{job.options.guest}.0"] if job.options.guest else []
    if "order_id" not in found:
        return {
            role: ids.expression(job, source, found[role], role) for role in ("user_id", "item_id")
        }
    absent = {"user_id": [*_NOBODY, *guest], "item_id": [], "order_id": [""]}
    columns = {"user_id": "NULL::BIGINT"} | {
        role: ids.expression(job, source, found[role], role, words)
        for role, words in absent.items()
        if role in found
    }
    if source.cells and not job.options.skip_blank_ids:
        of_nobody = f"({columns['order_id']}) IS NULL AND ({columns['user_id']}) IS NULL"
        ids.check_present(job, source, found.get("user_id", found["order_id"]), of_nobody)
    return columns


def _number(job: Job, source: Source, column: str, role: str) -> str:
    name, kind = identifier(column), source.types[column]
    if kind == "FLOAT":
        value = f"{name}::VARCHAR"  # by its digits, or 3.3 would become 3.2999999523
    elif kind == "BOOLEAN" or values.NUMERIC_TYPE.fullmatch(kind):
        value = name
    elif kind in ("VARCHAR", '"NULL"') or kind.startswith("ENUM"):
        readings = [values.PLAIN_NUMBER, *values.NUMBERS]
        if role == "rating":
            readings.append(values.BOOLEAN)
        elif example := source.first(job, column, values.is_present(column)):
            readings += values.numbers_like(example[1])
            readings += [
                Reading(number.value.replace("@cell", _ACCOUNTANTS_MINUS), number.choice)
                for number in values.NUMBERS
            ]
        value = values.require(job, source, column, readings, f"a {role}")
    else:
        raise InputError(
            f"{source.name}: column {column!r} holds {kind}, not numbers: name the right one with "
            f"columns={{{role!r}: ...}}, or give columns={ {role: None} }"
        )
    value = f"({value})::DOUBLE"
    may_be_nan = role != "rating" and kind in ("FLOAT", "DOUBLE", "VARCHAR")
    return f"nullif({value}, 'nan')" if may_be_nan else value


def _time(job: Job, source: Source, column: str) -> str:
    name, kind = identifier(column), source.types[column]
    if kind == "TIMESTAMP WITH TIME ZONE":
        return IN_UTC.format(name)
    if kind.startswith(("DATE", "TIMESTAMP")):
        return name
    readings = values.TIMES_AS_NUMBERS + (values.DATES if kind == "VARCHAR" else [])
    if not source.has(job, f"{name} IS NOT NULL"):  # nothing to go by but the column's type
        return (values.DATES[0] if kind == "VARCHAR" else values.UNIX_TIME).of(column)
    return values.require(job, source, column, readings, "a date like the others")
