"""`load`: from any source to the views that the rest of recsql reads, in one transaction."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from recsql.errors import OptionError
from recsql.loading import files, registry, report
from recsql.loading.attributes import load_attributes
from recsql.loading.job import Job
from recsql.loading.names import ID_OF, ColumnNames, listed
from recsql.loading.options import LoadOptions
from recsql.loading.ratings import load_ratings
from recsql.loading.report import LoadReport
from recsql.loading.sources import find_table, open_sources
from recsql.store import database, schema


def load(
    db: database.Database,
    ratings: Any = None,
    users: Any = None,
    items: Any = None,
    *,
    columns: Mapping[str, str | None] | None = None,
    **options: Any,
) -> LoadReport:
    """Load ratings, user attributes and item attributes, and say what was understood.

    Each is a file, a pattern, a folder or zip, the name of a table or view, or a data frame;
    `users` and `items` may be lists of those. A table in `db` is read in place and never changed.
    `columns` names any of user_id, item_id, rating, rated_at and title that is not recognised.
    `options` are those of `LoadOptions`: stored ratings change only with `append` or `replace`.
    """
    known = [option.name for option in fields(LoadOptions)]
    if unknown := options.keys() - known:
        raise OptionError(f"load has no option {listed(unknown)}; it has {listed(known)}")
    settings, names = LoadOptions(**options), ColumnNames(columns)
    given = {"ratings": ratings, "users": users, "items": items}
    if any(isinstance(source, str) and not source for source in given.values()):
        raise OptionError("the name of a source is empty")
    if all(source is None for source in given.values()):
        raise OptionError("nothing to load: give ratings, users or items")

    with database.writing(db, create=True) as con, ExitStack() as cleanup:
        scratch = Path(cleanup.enter_context(TemporaryDirectory(prefix="recsql-")))
        job = Job(con, settings, names, scratch, cleanup)
        given |= _bundled(job, given)
        opened = {
            role: open_sources(job, source, role)
            for role, source in given.items()
            if source is not None
        }
        names.check_found()
        stored = registry.read(con)
        for role, sources in opened.items():
            if role == "ratings":
                stored[role] = load_ratings(job, sources, stored.get(role))
            else:
                stored[role] = load_attributes(job, role, sources, stored)
        if registry.skipping_erased_users(con, stored):
            job.notes.append("the users in recsql.erased_users stay left out of lists and fits")
        registry.write(con, stored)
        schema.install(con)
        return report.describe(con, stored, job.notes)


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
