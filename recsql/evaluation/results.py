"""An evaluation as a frame: the folds' rows combined, and the columns that a caller asked for."""

from collections.abc import Iterator

import polars as pl

from recsql.evaluation import lists
from recsql.evaluation.lists import Row
from recsql.evaluation.plan import ERROR_METRICS, GATE_METRICS, LIST_METRICS, METRICS, Plan
from recsql.evaluation.verdict import verdict

_THRESHOLDS = ["alpha", "beta", "gamma"]
_CONTEXT = {
    "split": pl.String,
    "n": pl.Int32,
    "include_rated": pl.Boolean,
    "cutoff": pl.Datetime,
    "test_end": pl.Datetime,
}
_FIRST = ["rmse", "mae", "precision", "recall", "f1", "ndcg", "coverage", "fallback_share"]
_FIGURES = list(
    dict.fromkeys([*_FIRST, *_THRESHOLDS, "test_ratings", *METRICS, *lists.COLUMNS, "half_life"])
)
_COUNTS = [name for name in _FIGURES if name.startswith("test_")]
_ERRORS = [name for name in _FIGURES if name.endswith("_se")]
_TYPES = dict.fromkeys(_FIGURES, pl.Float64) | dict.fromkeys(_COUNTS, pl.Int64)


def combined(rows: list[Row], plan: Plan) -> pl.DataFrame:
    """A row per method, with every column. Measures that were not asked for are NULL."""
    wanted = ["method", *_CONTEXT, *shown_columns(plan)]
    rows = [{name: value for name, value in row.items() if name in wanted} for row in rows]
    result = (
        pl.DataFrame(rows, schema={"method": pl.String} | _TYPES | _CONTEXT)
        .group_by("method", maintain_order=True)
        .agg(*map(_over_folds, _FIGURES), pl.col(*_CONTEXT).first())
        .filter(pl.any_horizontal(pl.col(*_FIRST).is_not_null()) | plan.needs.gate)
    )
    found = verdict(result.to_dicts())
    headline = pl.lit(found.headline if found else None, pl.String)
    return result.with_columns(verdict=pl.when(pl.col("method") == "model").then(headline))


def shown_columns(plan: Plan) -> list[str]:
    hidden = {name for name in METRICS if name not in plan.wanted}
    if not plan.needs.gate:
        hidden.update(_THRESHOLDS)
    if not plan.needs.lists:
        hidden.add("half_life")
    if "ndcg" in hidden:
        hidden.update(lists.COLUMNS)
    last = [] if "ndcg" in hidden else ["cutoff", "test_end", "verdict"]
    return ["method", *(name for name in _FIGURES if name not in hidden), *last]


def by_topic(result: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Tables that fit a terminal: the lists, new and repeat items apart, and the ratings."""
    topics = [["ndcg", "ndcg_se", "lead", "lead_se", *LIST_METRICS[1:], "half_life"]]
    if "ndcg_repeat" in result.columns and result["ndcg_repeat"].count():
        topics += [[name for name in lists.COLUMNS if f"_{scope}" in name] for scope in lists.APART]
    topics.append([*ERROR_METRICS, *GATE_METRICS, "fallback_share", *_THRESHOLDS])
    for topic in topics:
        names = [name for name in topic if name in result.columns and result[name].count()]
        if names:
            table = result.filter(pl.any_horizontal(pl.col(names).is_not_null()))
            yield table.select("method", *names)


def _over_folds(name: str) -> pl.Expr:
    column = pl.col(name)
    if name in _COUNTS:
        return pl.when(column.count() > 0).then(column.sum()).alias(name)
    if name in _ERRORS:  # of a mean of independent figures
        return (column.pow(2).mean() / column.count()).sqrt()
    return column.mean()
