"""What each approximation for large data loses, found by forcing it where exactness is cheap."""

from contextlib import ExitStack
from unittest.mock import patch

import duckdb
import numpy as np

import recsql
from recsql.attributes import attribute_neighbours, read_attributes, search
from recsql.fitting.reading import numbering, read_training
from recsql.sparse import neighbours
from recsql.stages.candidates import links, overlaps
from recsql.stages.clustering import embedding
from tests.benchmarks import inputs
from tests.benchmarks.measuring import ndcg
from tests.benchmarks.quality import ours
from tests.generated import taste_groups
from tests.realdata import dataset

CHECKED_OBJECTS = 150


def forced(constants):
    stack = ExitStack()
    for (module, name), value in constants.items():
        stack.enter_context(patch.object(module, name, value))
    return stack


def lists():
    split = inputs.real("ml-1m")
    everything = split.train["item_id"].n_unique()
    cases = {
        "defaults": ({}, {}),
        "every link is kept": ({(links, "HEAD_LINKS"): everything}, {}),
        "every item is a candidate": ({}, {"candidates": everything}),
        "the head is an eighth of the items": ({(overlaps, "LARGEST_HEAD"): everything // 8}, {}),
        "histories are sampled down to 256": ({(overlaps, "LONGEST_HISTORY"): 256}, {}),
    }
    for case, (constants, options) in cases.items():
        with forced(constants):
            yield {"case": case, "nDCG@10": ndcg(ours(split, **options)[1], split)}


def knn():
    split = inputs.real("ml-1m")
    con = split.load(duckdb.connect())
    with numbering(con):
        data = read_training(con, None, 0)
    for share in (1, 0.5, 0.25, 0.1):
        row = {"share of the steps": share}
        for predictor, columns in (("item_knn", data.by_user), ("user_knn", data.by_item)):
            budget = share * np.sum(columns.counts**2)
            with forced({(neighbours, "FREE_STEPS"): budget, (neighbours, "STEPS_PER_ENTRY"): 0}):
                row[f"{predictor} RMSE"] = ours(split, predictor=predictor)[0]
        yield row


def clusters():
    con = duckdb.connect()
    ratings = taste_groups(users=20_000, items=1000, groups=10, density=0.03)
    recsql.load(con, ratings=ratings)
    for share in (1, 1 / 8):
        with forced({(embedding, "SAMPLE_RATINGS"): share * len(ratings)}):
            recsql.fit(con, predictor="bias")
        users, found = con.sql("SELECT user_id, cluster FROM recsql.user_clusters").pl()
        table = np.zeros((10, 10))
        np.add.at(table, (users % 10, found), 1)
        yield {"share embedded": share, "users with their group": table.max(0).sum() / table.sum()}


def attributes():
    con = duckdb.connect()
    recsql.load(con, ratings=dataset("book-crossing"), zero="rating")
    for side in ("user", "item"):
        with numbering(con):
            table = read_attributes(con, side, f"_recsql_{side}s")
        described = np.flatnonzero(np.diff(table.indptr))
        checked = np.zeros(table.n_objects, bool)
        checked[np.random.default_rng(0).choice(described, CHECKED_OBJECTS, replace=False)] = True
        found = attribute_neighbours(table, "coupled", 20, 0).weight[checked]
        with forced({(search, "EXACT_PAIRS"): np.inf}):
            exact = attribute_neighbours(table, "coupled", 20, 0, rows=checked).weight[checked]
        yield {
            "objects": f"{len(described):,} {side}s",
            "total similarity found": found.sum() / exact.sum(),
            "as good as the exact 20th": np.mean(found >= exact[:, -1:] - 1e-6),
        }


PARTS = {part.__name__: part for part in (lists, knn, clusters, attributes)}
