"""`recsql report`."""

import click

import recsql
from recsql.cli.options import database_argument, model_option
from recsql.cli.output import notice


@click.command()
@database_argument
@click.option("-o", "--output", default="report.html", show_default=True, help="The file to write.")
@model_option
def report(db: str, output: str, model: str) -> None:
    """Write one HTML file on how good a model is, and why."""
    notice(recsql.report(db, output, model))
