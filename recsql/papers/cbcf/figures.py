"""The paper's figures. Each function writes one, and gives the Markdown that shows it."""

from pathlib import Path

import numpy as np
import polars as pl
lazy from matplotlib import colormaps

from recsql.papers.cbcf.experiment import FIGURE_GAMMA
from recsql.papers.pages import new_figure, published, saved


def distances(between: pl.DataFrame, path: Path) -> str:
    """The mean distance from the users of cluster 0 to those of each cluster."""
    methods = ["spectral", "FCM", "random clusters"]
    figure = new_figure(9, 3)
    panels = figure.subplots(1, len(methods), sharey=True)
    for axes, method in zip(panels, methods, strict=True):
        bars = between.filter(method=method, cluster=0)
        others = bars["other_cluster"]
        axes.bar(others, bars["distance"], color=np.where(others == 0, "C1", "C0"))
        axes.set(title=method, xlabel="cluster", xticks=others)
    panels[0].set_ylabel("1 − Pearson, from cluster 0")
    return saved(figure, path, "The distance from cluster 0 to itself and to each other cluster")


def surface(surfaces: pl.DataFrame, path: Path) -> str:
    cells = _mean_f1(surfaces, "spectral")
    figure = new_figure(6, 4.5)
    axes = figure.subplots()
    levels = [0, 0.2, 0.4, 0.6, 0.65, 0.7, 0.72, 0.73, 0.74, 0.745, 0.75, 0.8]
    colours = colormaps["viridis"](np.linspace(0, 1, len(levels) - 1))
    bands = axes.tricontourf(cells["alpha"], cells["beta"], cells["f1"], levels, colors=colours)
    figure.colorbar(bands, label="F1", ticks=levels)
    for label, best, marker in [
        ("best here", cells.sort("f1").row(-1, named=True), "r*"),
        ("published", _published("spectral"), "kx"),
    ]:
        axes.plot(best["alpha"], best["beta"], marker, label=f"{label}: {best['f1']:.4f}")
    axes.set(xlabel="α", ylabel="β", title=f"γ = {FIGURE_GAMMA}")
    axes.legend(loc="upper left")
    return saved(figure, path, "F1 over α and β")


def baseline(surfaces: pl.DataFrame, path: Path) -> str:
    figure = new_figure(6, 3.5)
    axes = figure.subplots()
    for method, label in [("spectral", "the paper's form"), ("strong", "the strong form")]:
        line = _mean_f1(surfaces, method).filter(pl.col("alpha") == pl.col("beta"))
        axes.plot(line["alpha"], line["f1"], label=label)
    theirs = published("cbcf").filter(table="III", method="no gate").drop_nulls("alpha")
    axes.plot(theirs["alpha"], theirs["f1"], "kx", label="published")
    axes.set(xlabel="threshold", ylabel="F1")
    axes.legend()
    return saved(figure, path, "F1 over the threshold, without a gate")


def _mean_f1(surfaces: pl.DataFrame, method: str) -> pl.DataFrame:
    cells = surfaces.filter(method=method).group_by("alpha", "beta").agg(pl.mean("f1"))
    return cells.sort("alpha", "beta")


def _published(method: str) -> dict[str, float]:
    return published("cbcf").filter(table="IV", method=method).row(0, named=True)
