"""What each approximation for large data loses, found by forcing it where exactness is cheap."""

from contextlib import ExitStack
from unittest.mock import patch

import duckdb
import numpy as np

import recsql
from recsql.attributes import attribute_neighbours, read_attributes, search
from recsql.fitting.reading import numbering
from recsql.sparse import neighbours
from recsql.stages.candidates import overlaps
from recsql.stages.clustering import users as clustering
from tests.benchmarks import inputs
from tests.benchmarks.measuring import loaded
from tests.benchmarks.page import Table
from tests.benchmarks.quality import error_of, ours
from tests.generated import taste_groups

CHECKED_OBJECTS = 150
LISTS = Table("forced lists", ["case", "nDCG@10", "change"])
KNN = Table("forced k-NN", ["share of the steps", "`item_knn`", "`user_knn`"])
CLUSTERS = Table("forced clusters", ["share of the ratings embedded", "users with their group"])
ATTRIBUTES = Table(
    "forced attributes", ["objects", "total similarity found", "as good as the exact 20th"]
)


def forced(constants):
    stack = ExitStack()
    for (module, name), value in constants.items():
        stack.enter_context(patch.object(module, name, value))
    return stack


def lists():
    split = inputs.real("ml-1m")
    eighth = split.train["item_id"].n_unique() // 8
    cases = {
        "the head is an eighth of the items": ({(overlaps, "LARGEST_HEAD"): eighth}, {}),
        "histories are sampled down to 256": ({(overlaps, "LONGEST_HISTORY"): 256}, {}),
        "1,000 candidates": ({}, {"candidates": 1000}),
    }
    usual = ours(split)[1]
    yield LISTS.row("the defaults", {"nDCG@10": f"{usual:.4f}"})
    for case, (constants, options) in cases.items():
        with forced(constants):
            found = ours(split, **options)[1]
        yield LISTS.row(case, {"nDCG@10": f"{found:.4f}", "change": f"{found - usual:+.4f}"})


def knn():
    split = inputs.real("ml-1m")
    for share in (1, 0.5, 0.25, 0.1):
        for predictor, column in (("item_knn", "user_id"), ("user_knn", "item_id")):
            budget = share * (split.train[column].value_counts()["count"].cast(float) ** 2).sum()
            with forced({(neighbours, "FREE_STEPS"): budget, (neighbours, "STEPS_PER_ENTRY"): 0}):
                error = error_of(split, predictor=predictor)
            yield KNN.row(f"{share:.0%}", {f"`{predictor}`": error})


def clusters():
    con = duckdb.connect()
    ratings = inputs.sampled(taste_groups(users=20_000, items=1000, groups=10, density=0.03))
    recsql.load(con, ratings=ratings)
    for label, share in (("all", 1), ("an eighth", 1 / 8)):
        with forced({(clustering, "SAMPLE_RATINGS"): share * len(ratings)}):
            recsql.fit(con, predictor="bias")
        users, found = con.sql("SELECT user_id, cluster FROM recsql.user_clusters").pl()
        table = np.zeros((10, 10))
        np.add.at(table, (users % 10, found), 1)
        yield CLUSTERS.row(label, {CLUSTERS.columns[1]: f"{table.max(0).sum() / table.sum():.2%}"})


def attributes():
    con = loaded(inputs.real("book-crossing"))
    for side in ("user", "item"):
        with numbering(con):
            table = read_attributes(con, side, f"_recsql_{side}s")
        described = np.flatnonzero(np.diff(table.indptr))
        checked = np.zeros(table.n_objects, bool)
        checked[np.random.default_rng(0).choice(described, CHECKED_OBJECTS, replace=False)] = True
        found = attribute_neighbours(table, "coupled", 20, 0).weight[checked]
        with forced({(search, "EXACT_PAIRS"): np.inf}):
            exact = attribute_neighbours(table, "coupled", 20, 0, rows=checked).weight[checked]
        shares = found.sum() / exact.sum(), np.mean(found >= exact[:, -1:] - 1e-6)
        cells = zip(ATTRIBUTES.columns[1:], shares, strict=True)
        yield ATTRIBUTES.row(f"{side}s", {column: f"{share:.2%}" for column, share in cells})


PARTS = {part.__name__: part for part in (lists, knn, clusters, attributes)}
