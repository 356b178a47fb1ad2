"""The gate on unseen ratings: its F1, the promise of min_precision, and what clusters add."""

import duckdb
import polars as pl

import recsql
from tests.benchmarks import inputs
from tests.generated import taste_groups

SPLITS = 20


def thresholds():
    split = inputs.real("ml-100k")
    con = split.load(duckdb.connect())
    for predictor in ("item_knn", "bayes_cmf"):
        for floor in (None, 0.7449):
            options = {"predictor": predictor, "min_precision": floor}
            measures = ["precision", "recall", "f1"]
            found = recsql.evaluate(
                con, test=split.test, metrics=measures, controls=False, **options
            )
            yield options | found[measures].row(0, named=True)


def promise():
    split = inputs.real("ml-100k")
    con = split._replace(train=pl.concat(split[:2])).load(duckdb.connect())
    for predictor, floor in (("bayes_cmf", 0.8), ("item_knn", 0.75)):
        options = {"predictor": predictor, "min_precision": floor}
        found = pl.concat(
            recsql.evaluate(con, metrics="precision,recall", controls=False, seed=seed, **options)
            for seed in range(SPLITS)
        )
        yield options | {
            f"held, of {SPLITS}": (found["precision"] >= floor).sum(),
            "mean precision": found["precision"].mean(),
            "mean recall": found["recall"].mean(),
        }


def clusters():
    sets = {
        "5 planted groups": taste_groups(1500, 300, 5, density=0.1),
        "10 planted groups": taste_groups(1000, 200, 10, density=0.15),
        "no groups": taste_groups(1500, 300, density=0.1, taste=0),
        "ml-100k": pl.concat(inputs.real("ml-100k")[:2]),
    }
    for name, ratings in sets.items():
        con = duckdb.connect()
        recsql.load(con, ratings=ratings)
        for predictor in ("bias", "item_knn", "bayes_cmf"):
            found = recsql.evaluate(con, predictor=predictor, metrics="f1")
            yield {"data": name, "predictor": predictor} | dict(found["method", "f1"].rows())


PARTS = {"thresholds": thresholds, "promise": promise, "F1 by clusters": clusters}
