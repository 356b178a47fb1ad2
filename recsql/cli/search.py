"""`recsql search`."""

import json
from contextlib import suppress
from typing import Any

import click

import recsql
from recsql.cli.options import database_argument, given, mirrored, model_option
from recsql.cli.output import format_option, show
from recsql.evaluation.search.run import SearchOptions
from recsql.fitting.settings import PREDICTORS, FitOptions, predictor_options
from recsql.store.resources import Resources


@click.command()
@database_argument
@model_option
@click.option(
    "--space",
    multiple=True,
    metavar="OPTION=A,B",
    help="Values to try, as factors=16,32; repeat it for more options. By default the usual ones.",
)
@mirrored(SearchOptions, FitOptions, *map(predictor_options, PREDICTORS), Resources)
@format_option
def search(db: str, model: str, space: tuple[str, ...], output: str, **options: Any) -> None:
    """Try a predictor's settings on held-out ratings, and list the trials, best first.

    Any other option of `fit` is the same in every trial.
    """
    values: dict[str, list[Any]] = {}
    for entry in space:
        name, equals, listed = entry.partition("=")
        if not equals:
            raise click.BadParameter("write it as factors=16,32", param_hint="--space")
        values.setdefault(name.strip().replace("-", "_"), []).extend(map(_value, listed.split(",")))
    show(recsql.search(db, model, space=values or None, **given(options)), output)


def _value(text: str) -> Any:
    """A number, true, false, null for automatic, or else the word itself."""
    for read in (json.loads, float):
        with suppress(ValueError):
            return read(text.lower())
    return text.strip()
