"""Shuffled ratings: the errors and the lists of recsql with its default settings."""

from functools import partial

import recsql
from recsql.stages.predictors.registry import PREDICTORS
from tests.benchmarks import inputs
from tests.benchmarks.measuring import loaded, ndcg, rmse
from tests.benchmarks.page import Table

NAMES = ["filmtrust", "ml-100k", "movietweetings-100k", "ml-1m", "book-crossing"]
SETS = {name: partial(inputs.real, name) for name in NAMES} | {"dense": inputs.dense}
OTHER_SPLITS = {
    "the first 20,000 rows": "u1",
    "all of every fifth user": "new users",
    "all of every fifth item": "new items",
}
OTHER_PREDICTORS = {f"`{name}`": name for name in PREDICTORS if name != "bayes_cmf"}

LISTS = Table("shuffled lists", ["data", "recsql", "EASE", "ALS"], list(SETS))
ERRORS = Table(
    "shuffled errors",
    ["data", "recsql", "myFM", "myFM, ordered probit", "cmfrec", *OTHER_PREDICTORS],
    list(SETS),
)
SPLITS = Table(
    "other splits",
    ["test ratings", "recsql", "`cmf`", "`cmf`, no coupling", "myFM"],
    list(OTHER_SPLITS),
)


def ours(split, **options):
    """A fit's RMSE and nDCG@10."""
    con = loaded(split)
    recsql.fit(con, **options)
    error = rmse(recsql.predict(con, split.test)["predicted_rating"], split)
    return error, ndcg(recsql.recommend(con), split)


def error_of(split, **options):
    """The RMSE alone, with no lists to make."""
    found = recsql.evaluate(
        loaded(split), test=split.test, metrics="rmse", controls=False, **options
    )
    return f"{found['rmse'][0]:.4f}"


def default_model(name):
    error, gain = ours(SETS[name]())
    yield ERRORS.row(name, {"recsql": f"{error:.4f}"})
    yield LISTS.row(name, {"recsql": f"{gain:.4f}"})


def other_predictors():
    for name, make_split in SETS.items():
        split = make_split()
        errors = {column: error_of(split, predictor=p) for column, p in OTHER_PREDICTORS.items()}
        yield ERRORS.row(name, errors)


def other_splits():
    changes = [{}, {"predictor": "cmf"}, {"predictor": "cmf", "coupling": "none"}]
    for label, tested in OTHER_SPLITS.items():
        split = inputs.real("ml-100k", tested)
        errors = (error_of(split, **options) for options in changes)
        yield SPLITS.row(label, dict(zip(SPLITS.columns[1:4], errors, strict=True)))


PARTS = {name: partial(default_model, name) for name in SETS}
PARTS |= {"other predictors": other_predictors, "other splits": other_splits}
