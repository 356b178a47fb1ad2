"""The measured errors as the paper's tables and figure, beside its own numbers."""

import json
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from recsql.papers.cmf.design import DATASETS, METHODS, Plan
from recsql.papers.pages import markdown, new_figure, published, saved, write_page

ERRORS = ("mae", "rmse")
HYBRIDS = ["PSMF", "CSMF", "JSMF"]
_TITLE = pl.col("dataset").replace_strict({name: d.title for name, d in DATASETS.items()})
_SOURCE = pl.col("dataset").replace_strict({name: d.source for name, d in DATASETS.items()})


def write(results: pl.DataFrame, plan: Plan, out: Path) -> Path:
    named = results.with_columns(Data=_TITLE, source=_SOURCE)
    means = named.group_by("Data", "source", "factors", "method", maintain_order=True).agg(
        pl.col(ERRORS).mean()
    )
    warm, cold = (means.filter(pl.col("source").is_null() == new) for new in (False, True))
    blocks = [
        "# Coupled Matrix Factorization within Non-IID Context",
        f"Means over {plan.folds} of 5 folds, seed {plan.seed}. Each method tried up to "
        f"{plan.trials} settings on ratings that are never tested. Published numbers are in "
        "brackets.",
    ]
    if len(warm):
        blocks += _paper(warm, named.filter(pl.col("source").is_not_null()), out)
    if len(cold):
        blocks += [
            "## New users and new items",
            "Each fold tests the ratings of a fifth of the users or items, and trains on none of "
            f"them. {cold['factors'].max()!s} factors.",
            markdown(_wide(cold, list(METHODS), ["Data"])),
        ]
    blocks += ["## Settings chosen", markdown(_settings(named))]
    return write_page(out / "cmf.md", blocks)


def _paper(means: pl.DataFrame, folds: pl.DataFrame, out: Path) -> Iterator[str]:
    yield "## Table 2: matrix factorization"
    yield markdown(_wide(means, ["PMF", "ISMF", "RSVD", "CMF"], ["Data", "factors"]))
    largest = _largest(means)
    yield "## Table 3: neighbourhood methods"
    yield f"CMF has {largest['factors'].max()!s} factors. Biases alone are a control."
    yield markdown(_wide(largest, ["UBCF", "IBCF", "CMF", "Biases"], ["Data"]))
    yield "## Figure 3: other similarities of attributes"
    yield _figure(means, out / "cmf-figure-3.svg")
    yield (
        "How much lower CMF's error is, over all numbers of factors: the mean of the folds ± its "
        "standard error."
    )
    yield markdown(_gains(folds))


def _largest(means: pl.DataFrame) -> pl.DataFrame:
    return means.filter(pl.col("factors").is_null() | (pl.col("factors") == pl.max("factors")))


def _wide(means: pl.DataFrame, methods: list[str], index: list[str]) -> pl.DataFrame:
    """A column for each method, and a row for each error."""
    keys = ["source", "factors", "method"]
    paper = {row[:3]: row[3:] for row in published("cmf").select(*keys, *ERRORS).rows()}
    cells = [
        {name: row[name] for name in [*index, "method"]}
        | {"Error": error.upper(), "cell": f"{row[error]:.4f}{_bracketed(theirs)}"}
        for row in means.filter(pl.col("method").is_in(methods)).rows(named=True)
        for error, theirs in zip(
            ERRORS, paper.get(tuple(row[key] for key in keys), (None, None)), strict=True
        )
    ]
    table = pl.DataFrame(cells).pivot("method", index=[*index, "Error"], values="cell")
    return table.select(*(pl.col(name).alias(name.title()) for name in index), "Error", *methods)


def _gains(folds: pl.DataFrame) -> pl.DataFrame:
    """Methods share their folds, so each fold gives a paired difference."""
    methods = ["RSVD", "ISMF", *HYBRIDS]
    theirs = _published_gains()
    rows = []
    for (title, source), part in folds.group_by("Data", "source", maintain_order=True):
        for error in ERRORS:
            by_fold = part.pivot("method", index="fold", values=error, aggregate_function="mean")
            row = {"Data": title, "Error": error.upper()}
            for method in methods:
                gain = (by_fold[method] - by_fold["CMF"]).to_numpy()
                spread = f" ± {gain.std(ddof=1) / len(gain) ** 0.5:.4f}" if len(gain) > 1 else ""
                claimed = _bracketed(theirs[source, method][error])
                row[method] = f"{gain.mean():.4f}{spread}{claimed}"
            rows.append(row)
    return pl.DataFrame(rows)


def _published_gains() -> dict[tuple[str, str], dict[str, float]]:
    means = published("cmf").group_by("source", "method").agg(pl.col(ERRORS).mean())
    in_tables = means.with_columns(
        pl.col(error) - pl.col(error).filter(pl.col("method") == "CMF").first().over("source")
        for error in ERRORS
    )
    both = pl.concat([in_tables, published("cmf_gains")])
    return {(row["source"], row["method"]): row for row in both.rows(named=True)}


def _figure(means: pl.DataFrame, path: Path) -> str:
    parts = means.drop_nulls("factors").sort("factors", maintain_order=True).partition_by("Data")
    figure = new_figure(3.3 * len(parts) + 1, 5)
    grid = figure.subplots(2, len(parts), squeeze=False, sharex=True)
    for column, part in enumerate(parts):
        grid[0, column].set_title(part["Data"][0], fontsize="medium")
        grid[1, column].set(xlabel="factors", xticks=part["factors"].unique())
        for axes, error in zip(grid[:, column], ERRORS, strict=True):
            for method, style in zip(
                ["RSVD", *HYBRIDS, "CMF"], [":", "^-", "s-", "v-", "ko-"], strict=True
            ):
                line = part.filter(method=method)
                axes.plot(line["factors"], line[error], style, label=method, markersize=4)
            axes.set_ylabel(error.upper())
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right center")
    return saved(figure, path, "MAE and RMSE by number of factors")


def _settings(named: pl.DataFrame) -> pl.DataFrame:
    chosen = named.unique(["Data", "method"], maintain_order=True)
    return pl.DataFrame(
        [
            {"Data": row["Data"], "Method": row["method"]}
            | {name: f"{value:g}" for name, value in json.loads(row["settings"]).items()}
            for row in chosen.filter(pl.col("settings") != "{}").rows(named=True)
        ]
    )


def _bracketed(theirs: float | None) -> str:
    return "" if theirs is None else f" ({theirs:.4f})"
