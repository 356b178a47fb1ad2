"""Quality, time and memory of the default model, beside peers that are tuned on training rows."""

from functools import partial

import duckdb

import recsql
from tests.benchmarks import inputs
from tests.benchmarks.measuring import measured, ndcg, peer, rmse, warm_up


def ours(split, **options):
    con = _loaded(split)
    recsql.fit(con, **options)
    return _results(con, split)


def _loaded(split):
    return split.load(duckdb.connect().execute("SET enable_progress_bar = false"))


def _results(con, split):
    predictions = recsql.predict(con, split.test)["predicted_rating"]
    return rmse(predictions, split), recsql.recommend(con)


def beside_peers(make_split, rating_peers=("cmfrec", "myfm")):
    warm_up(["bayes_cmf"])
    split = make_split()
    con = _loaded(split)
    with measured() as took:
        recsql.fit(con)
    error, lists = _results(con, split)
    yield _row("recsql", took) | {"RMSE": error, "nDCG@10": ndcg(lists, split)}
    for name in rating_peers:
        theirs = peer(name, split)
        yield _row(name, theirs) | {"RMSE": rmse(theirs.predictions, split)}
    for name in ("implicit", "ease"):
        theirs = peer(name, split)
        yield _row(name, theirs) | {"nDCG@10": ndcg(theirs.lists, split)}


def _row(method, took):
    return {"method": method, "s": took.seconds, "GB": took.gigabytes}


def other_splits():
    for tested in ("u1", "new users", "new items"):
        split = inputs.real("ml-100k", tested)
        yield {
            "split": tested,
            "recsql": ours(split)[0],
            "cmf": ours(split, predictor="cmf")[0],
            "cmf, no coupling": ours(split, predictor="cmf", coupling="none")[0],
            "myfm": rmse(peer("myfm", split).predictions, split),
        }


PARTS = {
    **{
        name: partial(beside_peers, partial(inputs.real, name))
        for name in ("ml-100k", "filmtrust", "movietweetings-100k")
    },
    # myFM takes minutes on these two. On MovieLens 1M, the speed section gives its RMSE.
    **{
        name: partial(beside_peers, partial(inputs.real, name), ["cmfrec"])
        for name in ("ml-1m", "book-crossing")
    },
    "dense": partial(beside_peers, inputs.dense),
    "splits of ml-100k": other_splits,
}
