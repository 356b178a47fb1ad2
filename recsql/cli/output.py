"""Printing or saving results, so that users' text stays text on a terminal and in a spreadsheet."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import click
lazy import polars as pl
lazy from pyarrow.parquet import ParquetWriter
lazy from tabulate import tabulate

from recsql.cli.messages import for_the_shell
from recsql.errors import OptionError
from recsql.runtime.progress import printable
lazy from recsql.serving.ids import as_text
lazy from recsql.store.database_errors import explained
lazy from recsql.store.replacing import replacing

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
    click.echo("\n".join(map(printable, for_the_shell(str(text)).split("\n"))), err=True)


def show(rows: pl.DataFrame | Iterable[pl.DataFrame], output: str = "table") -> None:
    """Print a frame, or frames with the same columns. Only a table waits for them all."""
    frames = [rows] if isinstance(rows, pl.DataFrame) else rows
    if output == "table":
        _table(pl.concat(frames))
    else:
        sys.stdout.flush()
        _WRITERS[output](frames, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def save(frames: Iterable[pl.DataFrame], path: str) -> None:
    """Write frames with the same columns to one file, whole or not at all."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    # Insisting on the suffix keeps a slip of the hand from replacing a database.
    write = _WRITERS.get(Path(path).suffix.lower().removeprefix("."))
    if write is None or target.is_dir():
        raise OptionError(f"output must be a file ending in .parquet, .csv or .json, not {path!r}")
    with explained(target), replacing(target) as draft, draft.open("wb") as file:
        write(frames, file)


def _csv(frames: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    for place, frame in enumerate(map(_without_bytes, frames)):
        # A spreadsheet takes a leading apostrophe to mean text, where it would run a formula.
        texts = pl.selectors.by_dtype(pl.String, pl.Categorical) | pl.selectors.enum()
        frame = frame.with_columns(_as_json(pl.selectors.nested(), frame))
        frame = frame.with_columns(texts.cast(pl.String).str.replace(_FORMULA_START, "'$1"))
        frame.columns = pl.Series(frame.columns).str.replace(_FORMULA_START, "'$1").to_list()
        file.write(frame.write_csv(include_header=place == 0).encode())


def _json(frames: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    opening = b"["
    for frame in frames:
        if len(frame):
            file.write(opening + _without_bytes(frame).write_json().encode()[1:-1])
            opening = b","
    file.write(b"[]\n" if opening == b"[" else b"]\n")


def _parquet(frames: Iterable[pl.DataFrame], file: IO[bytes]) -> None:
    wide = pl.selectors.by_dtype(pl.Int128, pl.UInt128)  # Parquet has no such numbers
    tables = (frame.with_columns(wide.cast(pl.String)).to_arrow() for frame in frames)
    first = next(tables)
    with ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


_WRITERS = {"csv": _csv, "json": _json, "parquet": _parquet}


def _as_json(columns: Any, frame: pl.DataFrame) -> list[pl.Expr]:
    return [
        pl.struct(v=name).struct.json_encode().str.slice(5).str.head(-1).alias(name)
        for name in frame.select(columns).columns
    ]


def _without_bytes(frame: pl.DataFrame) -> pl.DataFrame:
    """Binary ids as DuckDB prints them, which is also how a command takes them."""
    return frame.with_columns(
        pl.Series(column.name, [as_text(value, column.name) for value in column], pl.String)
        for column in frame
        if column.dtype == pl.Binary
    )


def _table(frame: pl.DataFrame) -> None:
    frame = _without_bytes(frame)
    columns = [column for column in frame if column.null_count() < len(column) or frame.is_empty()]
    table = tabulate(
        zip(*([_cell(value) for value in column.to_list()] for column in columns), strict=True),
        headers=[printable(column.name) for column in columns],
        colalign=["right" if c.dtype.is_numeric() else "left" for c in columns if len(c)],
        disable_numparse=True,
    )
    click.echo(table.encode(sys.stdout.encoding or "utf-8", "replace"))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if abs(value) >= 0.001 or value == 0 else f"{value:.2e}"
    return "" if value is None else printable(str(value))
