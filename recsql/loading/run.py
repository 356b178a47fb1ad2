"""`load`: from any source to the views that the rest of recsql reads, in one transaction."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from recsql.errors import InputError, OptionError
from recsql.loading import files, ids, registry, report, settings
from recsql.loading.attributes import load_attributes
from recsql.loading.job import Job
from recsql.loading.log import load_log
from recsql.loading.names import ID_OF, ColumnNames, listed
from recsql.loading.options import LoadOptions
from recsql.loading.report import LoadReport
from recsql.loading.sources import Source, find_table, open_sources
from recsql.runtime.sqlfiles import filled
from recsql.store import database, schema
from recsql.store.event_views import STEPS

_ABOUT_THE_LOG = ("goal", "negative", "unrated", "scale", "blank", "guest")


def load(
    db: database.Database,
    ratings: Any = None,
    users: Any = None,
    items: Any = None,
    *,
    columns: Mapping[str, str | None] | None = None,
    **options: Any,
) -> LoadReport:
    """Load a log of ratings or other events, and attributes, and say what was understood.

    Each is a file, a pattern, a folder or zip, the name of a table or view, or a data frame;
    `users` and `items` may be lists of those. A table in `db` is read in place and never changed.
    `columns` names any of user_id, item_id, rating, rated_at, sequence, order_id, quantity, event
    and title that is not recognised.
    `options` are those of `LoadOptions`: stored ratings change only with `append` or `replace`.
    """
    known = [option.name for option in fields(LoadOptions)]
    if unknown := options.keys() - known:
        raise OptionError(f"load has no option {listed(unknown)}; it has {listed(known)}")
    checked, names = LoadOptions(**options), ColumnNames(columns)
    given = {"ratings": ratings, "users": users, "items": items}
    if any(isinstance(source, str) and not source for source in given.values()):
        raise OptionError("the name of a source is empty")
    for name in _ABOUT_THE_LOG:
        if ratings is None and getattr(checked, name) is not None:
            raise OptionError(f"{name} needs the ratings: load them in the same call")
    if all(source is None for source in given.values()) and checked.catalogue is None:
        raise OptionError("nothing to load: give ratings, users or items")

    with database.writing(db, create=True) as con, ExitStack() as cleanup:
        if database.has_table(con, "snapshot"):
            raise InputError("this is a snapshot: load into the database it came from, and publish")
        scratch = Path(cleanup.enter_context(TemporaryDirectory(prefix="recsql-")))
        job = Job(con, checked, names, scratch, cleanup)
        given |= _bundled(job, given)
        opened = {
            role: open_sources(job, source, role)
            for role, source in given.items()
            if source is not None
        }
        names.check_found()
        return _store(job, opened)


def _store(job: Job, opened: dict[str, list[Source]]) -> LoadReport:
    con = job.con
    stored, log = registry.read(con), settings.read(con)
    if "ratings" in stored:
        with_ids = "recsql.model_lists" if stored["ratings"].in_place else registry.LOG
        job.pointed_ids.update(ids.pointed_types(con, with_ids))
    for role, sources in opened.items():
        if role == "ratings":
            stored[role], found = load_log(job, sources, stored.get(role), log)
            options = found.options | {"catalogue": log.options.get("catalogue")}
            log = replace(
                found, catalogue=log.catalogue and not job.options.replace, options=options
            )
        else:
            stored[role] = load_attributes(job, role, sources, stored)
    if job.options.catalogue and "items" not in stored:
        raise OptionError("catalogue needs items: load them in this call or an earlier one")
    if registry.skipping_erased_users(con, stored):
        job.notes.append("the users in recsql.erased_users stay left out of lists and fits")
    registry.write(con, stored)
    coverage = None
    if "items" in stored:
        coverage = database.scalar(con, filled("queries/loading/coverage", step=STEPS[log.clock]))
    log = log.with_catalogue(job.options.catalogue, coverage)
    settings.write(con, log)
    schema.install(con)
    return report.describe(con, stored, log, coverage, job.notes)


def _bundled(job: Job, given: dict[str, Any]) -> dict[str, list[files.File]]:
    """The users and items that come with a folder or zip of ratings, unless others are given."""
    ratings = given["ratings"]
    if not isinstance(ratings, str | os.PathLike):
        return {}
    path = Path(ratings).expanduser()
    if not files.is_bundle(path) or (isinstance(ratings, str) and find_table(job, ratings)):
        return {}
    wanted = [role for role in ID_OF if given[role] is None]
    return {role: found for role in wanted if (found := files.from_bundle(path, role, job.scratch))}
