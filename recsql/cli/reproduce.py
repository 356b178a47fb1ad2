"""`recsql reproduce`."""

from typing import Any

import click

from recsql.cli.options import given, mirrored
from recsql.cli.output import notice
from recsql.papers import cbcf as first_paper
from recsql.papers import cmf as second_paper
from recsql.papers.cmf.design import DATASETS, FACTORS

data_argument = click.argument("data", metavar="DATA_FOLDER")
out_option = click.option("-o", "--out", required=True, help="The folder to write into.")


@click.group()
def reproduce() -> None:
    """Regenerate a paper's tables and figures, beside its published numbers."""


@reproduce.command()
@data_argument
@out_option
@mirrored(first_paper.Plan)
def cbcf(data: str, out: str, **options: Any) -> None:
    """Clustering with the α/β/γ gate: Tables III to VI and Figures 2 to 4.

    DATA_FOLDER is MovieLens 100K's folder, or holds it as ml-100k.
    """
    notice(f"Wrote {first_paper.reproduce(data, out, **given(options))}.")


@reproduce.command()
@data_argument
@out_option
@click.option(
    "--datasets",
    multiple=True,
    type=click.Choice(list(DATASETS)),
    default=list(DATASETS),
    help="A comparison to run; repeat it for more. By default all.",
)
@click.option(
    "--factors",
    multiple=True,
    type=int,
    default=FACTORS,
    show_default=True,
    help="A number of factors; repeat it for more.",
)
@mirrored(second_paper.Plan)
def cmf(data: str, out: str, **options: Any) -> None:
    """Coupled matrix factorization: Tables 2 and 3, Figure 3, and new users and items.

    DATA_FOLDER holds the folders ml-1m, book-crossing and ml-100k.
    """
    notice(f"Wrote {second_paper.reproduce(data, out, **given(options))}.")
