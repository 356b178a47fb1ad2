"""What both reproductions read and write: data folders, published numbers, tables and figures."""

import os
from collections.abc import Iterable
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import polars as pl
from tabulate import tabulate
lazy from matplotlib import rc_context
lazy from matplotlib.figure import Figure

from recsql.errors import InputError, RecsqlError

Folder = str | os.PathLike[str]


def published(name: str) -> pl.DataFrame:
    table = files("recsql.papers").joinpath("published", f"{name}.csv")
    return pl.read_csv(table.read_bytes(), comment_prefix="#")


def find_dataset(data: Folder, name: str, ratings_file: str) -> Path:
    """The data set's own folder, given that or the folder above it."""
    for folder in (Path(data, name), Path(data)):
        if (folder / ratings_file).is_file():
            return folder
    raise InputError(f"{Path(data, name, ratings_file)} is missing: unpack the data set there")


def prepared(out: Folder) -> Path:
    """Make the output folder, and fail now, not after the work, if there can be no figures."""
    if find_spec("matplotlib") is None:
        raise RecsqlError("the figures need matplotlib: install recsql's extra [report]")
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the folder {out} cannot be made: {error.strerror}") from error
    return Path(out)


def markdown(frame: pl.DataFrame) -> str:
    """A table with four decimals. Numbers that want fewer are given as text."""
    rows = [[_cell(value) for value in row] for row in frame.rows()]
    return tabulate(rows, frame.columns, "github", disable_numparse=True)


def write_page(path: Path, blocks: Iterable[str]) -> Path:
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
    return path


def new_figure(width: float, height: float) -> Figure:
    return Figure((width, height), layout="constrained")


def saved(figure: Figure, path: Path, caption: str) -> str:
    """Write an SVG file that is the same on every run, and give the Markdown that shows it."""
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "recsql"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
    return f"![{caption}]({path.name})"


def _cell(value: Any) -> str:
    return "" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)
