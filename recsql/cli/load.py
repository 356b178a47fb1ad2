"""`recsql load`."""

from typing import Any

import click

import recsql
from recsql.cli.options import database_argument, given, mirrored
from recsql.cli.output import notice
from recsql.loading import LoadOptions


@click.command()
@database_argument
@click.option("--ratings", help="A file, pattern, folder, zip, or a table in DB.")
@click.option("--users", multiple=True, help="User attributes; repeat it for side tables.")
@click.option("--items", multiple=True, help="Item attributes; repeat it for side tables.")
@click.option(
    "--columns",
    multiple=True,
    metavar="ROLE=COLUMN",
    help="Name the user_id, item_id, rating, rated_at or title column. `rating=` means none.",
)
@mirrored(LoadOptions)
def load(
    db: str,
    ratings: str | None,
    users: tuple[str, ...],
    items: tuple[str, ...],
    columns: tuple[str, ...],
    **options: Any,
) -> None:
    """Load ratings and attributes into DB, which is made if it is missing."""
    named = {}
    for entry in columns:
        role, equals, column = entry.partition("=")
        if not equals:
            raise click.BadParameter("write it as user_id=customer", param_hint="--columns")
        named[role] = column or None
    notice(recsql.load(db, ratings, users or None, items or None, columns=named, **given(options)))
