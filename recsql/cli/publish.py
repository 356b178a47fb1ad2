"""`recsql publish`."""

import click

import recsql
from recsql.cli.options import database_argument
from recsql.cli.output import notice


@click.command()
@database_argument
@click.argument("out")
def publish(db: str, out: str) -> None:
    """Swap in a snapshot of DB's models at OUT, for dashboards to read."""
    notice(f"Published {recsql.publish(db, out)}. Open it read-only.")
