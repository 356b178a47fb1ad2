"""Time on MovieLens 1M's training rows, beside the peer that does the same work."""

import os
import statistics

import duckdb
import polars as pl

import recsql
from recsql.fitting.reading import numbering, read_training
from recsql.sparse.neighbours import pearson_neighbours
from tests.benchmarks import inputs
from tests.benchmarks.measuring import measured, median_seconds, peer, rmse, shell, warm_up

DB = "speed.duckdb"


def row(work, seconds, name=None, theirs=None, note=None):
    compared = {"peer": name, "peer s": theirs, "times faster": theirs and theirs / seconds}
    return {"work": work, "recsql s": seconds} | compared | {"note": note}


def prepared():
    warm_up()
    split = inputs.real("ml-1m")
    return split, recsql.connect(split.load(DB))


def neighbours():
    split, con = prepared()
    items = peer("surprise", split, method="item_knn")
    users = peer("surprise", split, method="user_knn", predict=False)
    lenskit = peer("lenskit", split, predict=False)
    query = "SELECT count(pcc) FROM recsql.item_pcc('recsql.rating_log')"
    seconds = median_seconds(lambda _: con.execute(query).fetchall(), 3)
    yield row("all item Pearson, macro", seconds, "Surprise", items.seconds)
    with numbering(con):
        data = read_training(con, None, 0)
    seconds = median_seconds(lambda _: pearson_neighbours(data.by_item, 100))
    yield row("item neighbours, kernel", seconds, "Surprise", items.seconds)
    yield row("item neighbours, kernel", seconds, "LensKit", lenskit.seconds)
    seconds = median_seconds(lambda _: pearson_neighbours(data.by_user, 100))
    yield row("user neighbours, kernel", seconds, "Surprise", users.seconds)
    fit = median_seconds(lambda _: recsql.fit(con, predictor="item_knn"), 3)
    predict = median_seconds(lambda _: recsql.predict(con, split.test), 3)
    note = errors(con, split, items)
    yield row("k-NN prediction", predict, "Surprise", items.predict_seconds, note)
    theirs = items.seconds + items.predict_seconds
    yield row("whole item_knn fit and prediction", fit + predict, "Surprise", theirs)


def sgd():
    split, con = prepared()
    theirs = peer("libmf", split)
    stage = "SELECT seconds FROM recsql.fit_stages WHERE stage = 'predictor'"
    for coupling in ("none", "coupled"):
        times = []
        for _ in range(5):
            recsql.fit(con, predictor="cmf", coupling=coupling)
            times += con.execute(stage).fetchall()[0]
        work, note = f"cmf {coupling}, table to factors", errors(con, split, theirs)
        yield row(work, statistics.median(times), "LIBMF", theirs.seconds, note)


def default_fit():
    split, con = prepared()
    seconds = median_seconds(lambda _: recsql.fit(con), 3)
    theirs = peer("myfm", split)
    yield row("whole default fit", seconds, "myFM", theirs.seconds, errors(con, split, theirs))


def serving():
    split, con = prepared()
    recsql.fit(con)
    theirs = peer("implicit_serving", split)
    seconds = median_seconds(lambda _: recsql.recommend(con))
    yield row("top 10 for every user", seconds, "implicit", theirs.seconds, "stored by the fit")
    # The users up to 101 rate something more, so that only a live list is right for them.
    recsql.load(con, split.test.filter(pl.col("user_id") <= 101), append=True)
    ways = {
        "live, SQL": lambda u: con.execute(f"FROM recsql.recommend({u + 1})").fetchall(),
        "live, Python": lambda u: recsql.recommend(con, u + 1),
        "stored, SQL": lambda u: con.execute(
            f"FROM recsql.recommendations WHERE user_id = {u + 201}"
        ).fetchall(),
        "stored, Python": lambda u: recsql.recommend(con, u + 201),
    }
    for way, ask in ways.items():
        yield row(f"one user, {way}", median_seconds(ask, 101), "implicit", theirs.one_seconds)
    con.execute(
        "CREATE TEMP TABLE scored AS SELECT 1 + 4 * random() AS predicted_rating, "
        "1 + 4 * random() AS cluster_average, 1 + range % 5 AS rating FROM range(2000000)"
    )
    grid = "SELECT max(f1) FROM recsql.threshold_grid('scored')"
    yield row("grid, 2 million pairs", median_seconds(lambda _: con.execute(grid).fetchall()))
    con.close()
    yield row("`recsql recommend`", median_seconds(lambda u: shell("recommend", DB, u + 1)))


def demo():
    for turn in ("first run, compiling", "later run"):
        with measured() as took:
            shell("demo", f"{turn}.duckdb", NUMBA_CACHE_DIR=f"{os.curdir}/kernels")
        yield row(f"`recsql demo`, {turn}", took.seconds)


def loading():
    inputs.long_tailed(10_000_000).cast({"rating": int}).write_csv("ratings.csv")

    def bare(turn):
        with duckdb.connect(f"bare{turn}.duckdb") as con:
            con.execute("CREATE TABLE r AS FROM read_csv('ratings.csv')")

    seconds = median_seconds(lambda turn: recsql.load(f"{turn}.duckdb", "ratings.csv"), 3)
    yield row("load 10 million CSV rows", seconds, "read_csv", median_seconds(bare, 3))


def errors(con, split, theirs):
    ours = rmse(recsql.predict(con, split.test)["predicted_rating"], split)
    return f"RMSE {ours:.4f} against {rmse(theirs.predictions, split):.4f}"


PARTS = {part.__name__: part for part in (neighbours, sgd, default_fit, serving, demo, loading)}
