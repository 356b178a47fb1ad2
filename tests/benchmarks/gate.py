"""The gate on unseen ratings: its F1, the promise of min_precision, and what clusters add."""

import duckdb
import polars as pl

import recsql
from tests.benchmarks import inputs
from tests.benchmarks.measuring import loaded
from tests.benchmarks.page import Table
from tests.benchmarks.tasks import dated_ratings
from tests.generated import taste_groups

SPLITS = 20
PAPER_PRECISION = 0.7449
PREDICTORS = ("bias", "item_knn", "bayes_cmf")
THRESHOLDS = Table("gate", ["predictor", "F1", "precision under the floor", "recall under it"])
PROMISE = Table("floor", ["predictor and floor", f"held, of {SPLITS}", "precision", "recall"])
LATER = Table("later floor", ["data and training share", "precision", "recall"])
CLUSTERS = Table("clusters", ["data", *(f"`{name}`" for name in PREDICTORS)])


def thresholds():
    split = inputs.real("ml-100k")
    con = loaded(split)
    for predictor in ("item_knn", "bayes_cmf"):
        options = {"predictor": predictor, "metrics": "precision,recall,f1", "controls": False}
        free = recsql.evaluate(con, test=split.test, **options)
        floored = recsql.evaluate(con, test=split.test, min_precision=PAPER_PRECISION, **options)
        figures = free["f1"][0], floored["precision"][0], floored["recall"][0]
        yield THRESHOLDS.row(
            f"`{predictor}`", dict(zip(THRESHOLDS.columns[1:], figures, strict=True))
        )


def promise():
    ratings, attributes = inputs.published("ml-100k")
    con = loaded(inputs.Split(ratings, ratings[:0], **attributes))
    for predictor, floor in (("bayes_cmf", 0.8), ("item_knn", 0.75)):
        options = {"predictor": predictor, "min_precision": floor}
        found = pl.concat(
            recsql.evaluate(con, metrics="precision,recall", controls=False, seed=seed, **options)
            for seed in range(SPLITS)
        )
        cells = {f"held, of {SPLITS}": (found["precision"] >= floor).sum()}
        cells |= found.select("precision", "recall").mean().row(0, named=True)
        yield PROMISE.row(f"`{predictor}`, {floor}", cells)


def on_next_tenth(name, share, floor=0.7):
    """Precision and recall of a fit on the first `share` in time, over the tenth that follows."""
    ratings, attributes = dated_ratings(name)
    place = pl.col("rated_at").rank("max") / len(ratings)
    test = ratings.filter(place.is_between(share, share + 0.1, closed="right"))
    split = inputs.Split(ratings.filter(place <= share), test, **attributes)
    con = loaded(split)
    recsql.fit(con, min_precision=floor)
    passed, liked = recsql.predict(con, test)["recommended"], test.select(split.liked).to_series()
    return {"precision": liked.filter(passed).mean(), "recall": passed.filter(liked).mean()}


def later():
    for name in ("ml-100k", "movietweetings-100k"):
        for share in (0.8, 0.9):
            yield LATER.row(f"{name}, {share:.0%}", on_next_tenth(name, share))


def clusters():
    sets = {
        "generated, 5 taste groups": taste_groups(1500, 300, 5, density=0.1),
        "generated, 10 taste groups": taste_groups(1000, 200, 10, density=0.15),
        "generated, no groups": taste_groups(1500, 300, density=0.1, taste=0),
        "ml-100k": inputs.published("ml-100k")[0],
    }
    for name, ratings in sets.items():
        con = duckdb.connect()
        recsql.load(con, ratings=inputs.sampled(ratings))
        for predictor in PREDICTORS:
            f1 = dict(
                recsql.evaluate(con, predictor=predictor, metrics="f1")["method", "f1"].rows()
            )
            best_control = max(f1[c] for c in ("no gate", "one cluster", "random clusters"))
            yield CLUSTERS.row(name, {f"`{predictor}`": f"{f1['model']:.3f} ({best_control:.3f})"})


PARTS = {part.__name__: part for part in (later, thresholds, promise, clusters)}
