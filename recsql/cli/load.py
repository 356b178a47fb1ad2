"""`recsql load`."""

from dataclasses import fields
from typing import Any

import click

import recsql
from recsql.cli.options import Decorator, database_argument, given, mirrored
from recsql.cli.output import notice
from recsql.loading import LoadOptions
from recsql.loading.roles import ROLES


def _listed(name: str) -> Decorator:
    """An option whose values are separated by commas, or given by repeating it."""

    def split(_context: Any, _option: Any, texts: tuple[str, ...]) -> list[str] | None:
        return [word for text in texts for word in text.split(",") if word] if texts else None

    text = next(field.metadata["help"] for field in fields(LoadOptions) if field.name == name)
    metavar = "LOW,HIGH" if name == "scale" else "VALUE,..."
    return click.option(f"--{name}", multiple=True, callback=split, metavar=metavar, help=text)


@click.command()
@database_argument
@click.option("--ratings", help="A file, pattern, folder, zip, or a table in DB.")
@click.option("--users", multiple=True, help="User attributes; repeat it for side tables.")
@click.option("--items", multiple=True, help="Item attributes; repeat it for side tables.")
@click.option(
    "--columns",
    multiple=True,
    metavar="ROLE=COLUMN",
    help=f"Name the column of {', '.join(ROLES)} or title. `rating=` means none.",
)
@mirrored(LoadOptions, **{name: _listed(name) for name in ("goal", "negative", "unrated", "scale")})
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
