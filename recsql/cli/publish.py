"""`recsql publish`."""

import click

import recsql
from recsql.cli.options import database_argument
from recsql.cli.output import notice


@click.command()
@database_argument
@click.argument("out")
@click.option(
    "--item-columns",
    metavar="A,B",
    multiple=True,
    help="Columns of the items to carry along, for filters on the snapshot.",
)
def publish(db: str, out: str, item_columns: tuple[str, ...]) -> None:
    """Swap in a snapshot of DB's models at OUT, for dashboards to read."""
    names = [name.strip() for listed in item_columns for name in listed.split(",")]
    notice(f"Published {recsql.publish(db, out, item_columns=names)}. Open it read-only.")
