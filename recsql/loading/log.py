"""Storing a source as the log, or pointing at it if it is a table in this database."""

from collections.abc import Sequence
from dataclasses import replace

from recsql.errors import InputError
from recsql.loading import ids, log_rows, registry
from recsql.loading.job import Job, column_types
from recsql.loading.meaning import Meaning, find_meaning
from recsql.loading.names import listed
from recsql.loading.registry import LOG, Stored
from recsql.loading.roles import find_roles
from recsql.loading.settings import LogSettings
from recsql.loading.sources import Source
from recsql.loading.values import as_text
from recsql.runtime.sqlfiles import filled, script
from recsql.store.database import record, scalar

_STAGED = "recsql._new_ratings"
_ROW_ORDER = "rowid AS position"  # by which format 1 chose among repeats


def load_log(
    job: Job, sources: Sequence[Source], before: Stored | None, settings: LogSettings
) -> tuple[Stored, LogSettings]:
    if len(sources) != 1:
        raise InputError(
            f"ratings must be one table, but got {listed(source.name for source in sources)}: "
            "load them one at a time, with append"
        )
    source = sources[0]
    adding_to = _check_intent(job, source, before)
    if adding_to:
        options = replace(
            settings.inherited_by(job.options), zero=job.options.zero or adding_to.zero
        )
        job = replace(job, options=options)
    found = find_roles(job, source)
    if unused := [name for name in source.types if name not in found.values()]:
        job.notes.append(f"{source.name}: did not use {listed(unused)}")
    columns = log_rows.typed_columns(job, source, found)
    _store_titles(job, source, found.get("title"), columns["item_id"], is_added=bool(adding_to))

    if source.in_place and not adding_to:
        rows = f"({log_rows.query(source, columns)})"
        meaning = find_meaning(job, job.options, source, found, rows)
        _note_left_out(job, source, meaning, rows)
        job.con.execute(f"DROP TABLE IF EXISTS {LOG}")
        query = meaning.query(rows, keeps_guests=not job.options.skip_blank_ids)
        stored = Stored("ratings", source.name, True, source.table, query, found, job.options.zero)
        return stored, meaning.settings

    # The copy is what gets checked, so that text is parsed only once.
    hours = settings.options.get("hours_ahead", 0) if adding_to else 0
    table = _STAGED if adding_to else LOG
    if "rated_at" in columns:  # with a zone, so that an INSERT of now() is right in every zone
        columns["rated_at"] = (
            f"make_timestamptz(epoch_us({columns['rated_at']}) - {_micros(hours)})"
        )
    job.con.execute(f"CREATE OR REPLACE TABLE {table} AS {log_rows.query(source, columns)}")
    if "order_id" in found and "user_id" in found:
        for role in columns.keys() & {"user_id", "rated_at"}:
            job.con.execute(filled("queries/loading/fill_from_order", table=table, column=role))
    if adding_to:
        found = adding_to.columns | found
        meaning = _append(job, source, found, settings)
    else:
        meaning = find_meaning(job, job.options, source, found, LOG)
        _drop_left_out(job, source, meaning, LOG)

    instead = {"position": "rowid"} if adding_to and _ROW_ORDER in adding_to.query else {}
    if "rated_at" in found and (hours := hours + _set_back(job)):
        instead["rated_at"] = f"make_timestamp(epoch_us(rated_at) + {_micros(hours)})"
    query = meaning.query(LOG, keeps_guests=True, **instead)
    remembered = meaning.settings.options | {"hours_ahead": hours or None}
    stored = Stored("ratings", source.name, False, LOG, query, found, job.options.zero)
    return stored, replace(meaning.settings, options=remembered)


def _check_intent(job: Job, source: Source, before: Stored | None) -> Stored | None:
    """Refuse to lose ratings unasked. Gives the stored ratings if the new ones add to them."""
    if before is None or job.options.replace:
        return None
    if not before.in_place:
        if job.options.append:
            return before
        raise InputError("the database already has ratings: give append=True or replace=True")
    if source.table == before.stored_in and not job.options.append:
        return None
    raise InputError(
        f"the ratings are read in place from {before.source}, which recsql never changes: "
        "INSERT into that table, or give replace=True"
    )


def _store_titles(job: Job, source: Source, column: str | None, item: str, is_added: bool) -> None:
    """A copy even of a table that is read in place: a live list cannot wait to group the log."""
    parts = {"item": item, "title": as_text(column), "source": source.relation} if column else {}
    titles = [f"({filled('queries/loading/commonest_titles', **parts)})"] if column else []
    if is_added and registry.has_titles(job.con):
        if not titles:
            return
        new, old = ids.with_one_type(job.con, "item_id", [*titles, registry.TITLES])
        titles = [f"({filled('queries/loading/titles_or_else', first=new, second=old)})"]
    if titles:
        job.con.execute(filled("tables/log_titles", titles=titles[0]))
    else:
        job.con.execute(f"DROP TABLE IF EXISTS {registry.TITLES}")


def _append(job: Job, source: Source, found: dict[str, str], before: LogSettings) -> Meaning:
    """Judge the old and new rows together, and add those of the new that count."""
    con, options = job.con, job.options
    old, new = column_types(con, LOG), column_types(con, _STAGED)
    for table, has in ((LOG, old), (_STAGED, new)):
        for role, kind in (old | new).items():
            if role not in has:
                con.execute(f"ALTER TABLE {table} ADD COLUMN {role} {kind}")
    id_roles: list[str] = [role for role in ("user_id", "item_id", "order_id") if role in old | new]
    kinds = {role: ids.common_type(con, role, [LOG, _STAGED]) for role in id_roles}
    for table in (LOG, _STAGED):
        registry.retype_table(con, table, kinds)
    if "rating" in found:
        has_stars = scalar(con, filled("queries/loading/has_stars", rows=_STAGED))
        if has_stars and not before.has_ratings:
            con.execute(f"UPDATE {LOG} SET rating = NULL")  # ones that stood for purchases
        if "rating" not in new or not before.has_ratings:
            options = replace(options, blank="purchase")
    rows = f"(FROM {LOG} UNION ALL BY NAME FROM {_STAGED})"
    meaning = find_meaning(job, options, source, found, rows)
    _drop_left_out(job, source, meaning, _STAGED)
    con.execute(f"INSERT INTO {LOG} BY NAME FROM {_STAGED}; DROP TABLE {_STAGED}")
    return meaning


def _drop_left_out(job: Job, source: Source, meaning: Meaning, table: str) -> None:
    if _note_left_out(job, source, meaning, table):
        counts = " AND ".join(meaning.conditions(not job.options.skip_blank_ids).values())
        job.con.execute(f"CREATE OR REPLACE TABLE {table} AS FROM {table} WHERE {counts}")


def _note_left_out(job: Job, source: Source, meaning: Meaning, rows: str) -> bool:
    """Say how many rows are left out and why, and whether any are."""
    if meaning.settings.has_orders and job.options.guest is None:
        _check_no_user_is_all_guests(job, source, rows)
    needs = meaning.conditions(not job.options.skip_blank_ids)
    cases = " ".join(f"WHEN ({need}) IS NOT TRUE THEN '{why}'" for why, need in needs.items())
    query = filled("queries/loading/left_out", cases=cases, rows=rows)
    counts = dict(job.con.execute(query).fetchall())
    if not counts.pop(None, 0):
        raise InputError(f"{source.name} holds no ratings")
    for why in filter(counts.get, filter(None, needs)):
        remedy = "; if they are purchases, give blank='purchase'" if why == "no rating" else ""
        job.notes.append(f"{source.name}: left out {counts[why]:,} row(s) with {why}{remedy}")
    return bool(counts)


def _check_no_user_is_all_guests(job: Job, source: Source, rows: str) -> None:
    found = record(job.con, filled("queries/loading/guest_account", rows=rows))
    if found["orders"] and found["orders"] >= max(20, 3 * (found["most_of_others"] or 0)):
        raise InputError(
            f"{source.name}: the user {found['id']} has {found['orders']:,} orders, far more than "
            f"any other: give guest={found['id']!r} if it stands for guests, or guest='none'"
        )


def _set_back(job: Job) -> int:
    """Move back a log that is dated ahead of UTC, as local times east of Greenwich can be.

    Gives the hours, which the view adds again: loaded times read as they were written, and a row
    inserted with now() comes after them.
    """
    hours = scalar(job.con, script("queries/loading/hours_ahead"))
    if hours:
        job.con.execute(script("queries/loading/set_back"), [_micros(hours)])
    return hours


def _micros(hours: int) -> int:
    return hours * 3_600_000_000
