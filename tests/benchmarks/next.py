"""What users did next: recsql with its default settings, and `evaluate` against this count."""

from dataclasses import replace
from functools import partial

import polars as pl

import recsql
from tests.benchmarks.measuring import list_measures, loaded, measured
from tests.benchmarks.page import Table
from tests.benchmarks.tasks import TASKS

SASREC = "SASRec"
NEXT = Table(
    "next",
    ["task", "measure", "users", "recsql", "± of nDCG", "rival", "EASE", "ALS", SASREC],
    list(TASKS),
)
BACKTEST = Table("backtest", ["task", "`evaluate`", "counted outside", "difference"])


def measures_of(split, **options):
    """The measures of a fit's lists, as a user of recsql would get them."""
    con = loaded(split)
    with measured() as took:
        recsql.fit(con, include_rated=split.include_rated, **options)
    if split.visits is not None:
        recsql.load(con, split.visits, append=True)
    filters = {"include_rated": split.include_rated, "among": split.among}
    lists = recsql.recommend(con, split.hits["user_id"].unique(), split.n, **filters)
    return list_measures(lists, split) | {"seconds": took.seconds}


def scores(found, measures):
    return ", ".join(f"{found[name]:.4f}" for name in measures)


def task_row(name, split, column, found):
    measures = TASKS[name][1]
    cells = {"measure": ", ".join(f"{measure}@{split.n}" for measure in measures)}
    cells |= {"users": f"{found['users']:,}", column: scores(found, measures)}
    if column == "recsql" and "nDCG" in measures:
        cells["± of nDCG"] = f"{found['error']:.4f}"
    return NEXT.row(name, cells)


def ours(name):
    split = TASKS[name][0]()
    found = measures_of(split)
    print(f"fitted in {found['seconds']:.1f} s")
    yield task_row(name, split, "recsql", found)


def backtest(name, **period):
    split = TASKS[name][0]()
    whole = loaded(replace(split, train=pl.concat([split.train, split.test])))
    options = {"include_rated": split.include_rated, "metrics": "ndcg", "controls": False}
    inside, outside = recsql.evaluate(whole, **options, **period)["ndcg"][0], measures_of(split)
    cells = {"`evaluate`": f"{inside:.4f}", "counted outside": f"{outside['nDCG']:.4f}"}
    yield BACKTEST.row(name, cells | {"difference": f"{inside / outside['nDCG'] - 1:+.1%}"})


PARTS = {name: partial(ours, name) for name in TASKS} | {
    "backtest of ratings": partial(backtest, "movietweetings-100k, new", horizon="14 days"),
    "backtest of orders": partial(backtest, "online-retail, all", horizon="28 days"),
    "backtest of a sequence": partial(backtest, "beauty, new"),
}
