"""Printing a frame, so that users' text stays text on a terminal and in a spreadsheet."""

import sys
from typing import TYPE_CHECKING, Any

import click

from recsql.runtime.progress import printable

if TYPE_CHECKING:
    import polars as pl

_FORMULA_START = r"^(\s*[=+@-]|[\t\r])"

format_option = click.option(
    "--format",
    "output",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
    help="How to print the result.",
)


def notice(text: object) -> None:
    click.echo("\n".join(map(printable, str(text).split("\n"))), err=True)


def show(frame: pl.DataFrame, output: str = "table") -> None:
    import polars as pl

    if output == "json":
        click.echo(frame.write_json().encode())
    elif output == "csv":
        # A spreadsheet takes a leading apostrophe to mean text, where it would run a formula.
        guarded = frame.with_columns(pl.col(pl.String).str.replace(_FORMULA_START, "'$1"))
        click.echo(guarded.write_csv().encode(), nl=False)
    else:
        _table(frame)


def _table(frame: pl.DataFrame) -> None:
    from tabulate import tabulate

    columns = [column for column in frame if column.null_count() < len(column) or frame.is_empty()]
    table = tabulate(
        zip(*([_cell(value) for value in column] for column in columns), strict=True),
        headers=[printable(column.name) for column in columns],
        colalign=["right" if c.dtype.is_numeric() else "left" for c in columns if len(c)],
        disable_numparse=True,
    )
    click.echo(table.encode(sys.stdout.encoding or "utf-8", "replace"))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if abs(value) >= 0.001 or value == 0 else f"{value:.2e}"
    return "" if value is None else printable(str(value))
