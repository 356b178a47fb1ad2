"""`recsql fit` and `recsql evaluate`."""

from typing import Any

import click

import recsql
from recsql.cli.options import database_argument, given, mirrored, model_option
from recsql.cli.output import format_option, notice, show
from recsql.evaluation.plan import Plan
from recsql.evaluation.results import by_topic
from recsql.fitting.settings import PREDICTORS, FitOptions, predictor_options
from recsql.sparse.scaleout import Scheduling
from recsql.store.resources import Resources

fit_options = mirrored(FitOptions, *map(predictor_options, PREDICTORS), Resources, Scheduling)


@click.command()
@database_argument
@model_option
@fit_options
def fit(db: str, model: str, **options: Any) -> None:
    """Fit a model on the ratings in DB, and store it there."""
    notice(recsql.fit(db, model, **given(options)))


@click.command()
@database_argument
@model_option
@click.option("--test", help="A file or table of test ratings or purchases, in place of a split.")
@mirrored(Plan)
@fit_options
@format_option
def evaluate(db: str, model: str, output: str, **options: Any) -> None:
    """Measure a model's settings on later or unseen events, beside simple rivals."""
    result = recsql.evaluate(db, model, **given(options))
    if output != "table":
        show(result, output)
        return
    for place, table in enumerate(by_topic(result)):
        if place:
            click.echo()
        show(table)
