"""Time beside a peer or the release, doing the same work on the same rows in the same run."""

import sys
from contextlib import chdir, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

import recsql
from recsql.fitting.reading import numbering, read_training
from recsql.fitting.rounds import train_predictor
from recsql.fitting.settings import Settings
from recsql.sparse.neighbours import pearson_neighbours
from recsql.stages.holding_out import held_out_share
from recsql.stages.predictors.cmf import udf
from recsql.store.database import scalar
from tests.benchmarks import inputs
from tests.benchmarks.measuring import loaded, median_seconds, rmse, seconds, shell, warm_up
from tests.benchmarks.page import Table, duration
from tests.benchmarks.peer import peer, python_of
from tests.benchmarks.shop import write_shop
from tests.benchmarks.tasks import TASKS
from tests.benchmarks.versions import both_versions, in_turn
from tests.generated import taste_groups

COLUMNS = ["work", "recsql", "beside", "its time", "times faster", "note"]
SERVING, FITTING = Table("serving speed", COLUMNS), Table("fitting speed", COLUMNS)
SGD_GOAL = 0.850
LIVE = "FROM recsql.recommend({})"
FILTERED = "FROM recsql.recommend_many('few', among := 'stocked')"
TRAINING = """
SELECT recsql_cmf_train(list(user_id), list(item_id), list(rating), NULL, NULL, NULL)
FROM recsql.rating_log
"""
_STAGE = "SELECT seconds FROM recsql.fit_stages WHERE stage = ?"


def row(table, work, ours, name=None, theirs=None, note=None):
    cells = [
        duration(ours),
        name,
        theirs and duration(theirs),
        theirs and float(theirs / ours),
        note,
    ]
    return table.row(work, dict(zip(COLUMNS[1:], cells, strict=True)))


@contextmanager
def beside_release(split):
    """Both versions, with their kernels compiled, and each with the training rows in a file."""
    tables = {"ratings": split.train, "users": split.users, "items": split.items}
    files = {role: f"{role}.parquet" for role, table in tables.items() if table is not None}
    for role, file in files.items():
        tables[role].write_parquet(file)
    taste_groups().write_parquet("warm.parquet")
    with both_versions(python_of("release")) as sessions:
        for timed in sessions:
            timed("load", "warm.parquet")
            timed("fit")
            timed("drop_model", "default")
            timed("load", **files, replace=True)
        yield sessions


def live_lists():
    split = inputs.real("ml-1m")
    users = split.train["user_id"].unique().sort()
    filtered = {"users": users[:1000].to_list(), "among": "stocked"}
    works = {
        "one live list, SQL": (101, lambda ask, turn: ask("sql", LIVE.format(users[turn]))),
        "1,000 live lists with a filter, SQL": (5, lambda ask, _: ask("sql", FILTERED)),
        "1,000 live lists with a filter, Python": (5, lambda ask, _: ask("recommend", **filtered)),
    }
    with beside_release(split) as sessions:
        for timed in sessions:
            timed("fit")
            timed("sql", f"CREATE TABLE few AS SELECT unnest({users[:1000].to_list()}) AS user_id")
            timed("sql", "CREATE TABLE stocked AS FROM recsql.items WHERE item_id % 2 = 0")
        for work, (repeats, timed) in works.items():
            ours, theirs = in_turn(sessions, timed, repeats)
            yield row(SERVING, work, ours, "recsql 0.1.1", theirs)


def stored_lists():
    warm_up()
    split = inputs.real("ml-1m")
    con, users = recsql.connect(split.load("speed.duckdb")), split.train["user_id"].unique().sort()
    recsql.fit(con)
    theirs = peer("lists.als_serving", split)
    computed = scalar(con, _STAGE, ["lists"])
    work = "computing everyone's top 20, in the fit"
    yield row(SERVING, work, computed, "implicit's ALS", theirs.seconds, "recsql also stores them")
    reading = median_seconds(lambda _: recsql.recommend(con))
    yield row(SERVING, "reading everyone's stored top 10", reading)

    view = "FROM recsql.recommendations WHERE user_id = {} AND rank <= 10"
    ways = [lambda u: recsql.recommend(con, u), lambda u: con.execute(view.format(u)).fetchall()]
    ours, bare = in_turn(ways, lambda ask, turn: seconds(ask, users[turn]), 101)
    yield row(SERVING, "one stored list, Python", ours, "a bare read of the view", bare)
    yield row(SERVING, "one stored list, SQL", bare, "implicit, in memory", theirs.one_seconds)
    con.close()
    whole = median_seconds(lambda turn: shell("recommend", "speed.duckdb", users[turn]))
    yield row(SERVING, "`recsql recommend`, whole process", whole)


def shop_jobs():
    split = TASKS["online-retail, all"][0]()
    con = recsql.connect(split.load("shop.duckdb"))
    recsql.fit(con)
    times = job_times(con, split.train.sample(51, seed=0))
    live = times.pop("recommend")
    for job, ours in times.items():
        yield row(SERVING, f"`{job}` on Online Retail, SQL", ours, "a live list", live)


def job_times(con, pairs):
    """The median time of each job in SQL, for the users and items of `pairs`, taken in turn."""
    calls = {"recommend": "'{0}'", "buy_again": "'{0}'", "trending": ""}
    calls |= {"bought_together": "'{1}'", "similar_items": "'{1}'"}

    def timed(job, turn):
        arguments = calls[job].format(*pairs[inputs.PAIR].row(turn))
        return seconds(lambda: con.execute(f"FROM recsql.{job}({arguments})").fetchall())

    return dict(zip(calls, in_turn(calls, timed, len(pairs)), strict=True))


def around(split, task, **settings):
    """A connection, the median of whole fits before and after a peer's long run, and its result."""
    con = loaded(split)
    times = [seconds(recsql.fit, con) for _ in range(2)]
    theirs = peer(task, split, **settings)
    times += [seconds(recsql.fit, con) for _ in range(2)]
    return con, float(np.median(times)), theirs


def beside_sasrec():
    warm_up()
    split = TASKS["beauty, new"][0]()
    for case, lean, steps in (("", False, 50), (", again", True, 20)):
        options = {"epochs": 1, "session_max_len": steps}
        _, ours, theirs = around(split, "lists.sasrec", options=options, lean=lean)
        name = f"one epoch of SASRec, {'lean' if lean else 'as it comes'}"
        yield row(FITTING, f"whole fit on Beauty{case}", ours, name, theirs.seconds)


def beside_myfm():
    warm_up()
    split = inputs.real("ml-1m")
    con, ours, theirs = around(split, "ratings.myfm")
    note = errors(con, split, theirs)
    yield row(FITTING, "whole default fit", ours, "myFM, predictor alone", theirs.seconds, note)


def table_to_factors(con, settings):
    """Both rounds of the predictor, without the reading of events for the ranker."""
    with numbering(con):
        data = read_training(con, None, 0)
        first = train_predictor(data.hold_out(held_out_share(data.n_ratings)), settings, None)
        train_predictor(data, settings, first)


def predictions_of(model, pairs):
    """From the result of `recsql_cmf_train`. An id that it lacks has zeros."""
    sides = []
    for side in ("user", "item"):
        rows = {row["id"]: [row["bias"], *row["factors"]] for row in model[f"{side}s"]}
        zeros = np.zeros_like(next(iter(rows.values())))
        sides.append(np.array([rows.get(key, zeros) for key in pairs[f"{side}_id"]]))
    users, items = sides
    return model["baseline"] + users[:, 0] + items[:, 0] + (users * items)[:, 1:].sum(axis=1)


def beside_libmf():
    warm_up(["cmf"])
    split = inputs.real("ml-1m")
    con, theirs = loaded(split), peer("ratings.libmf", split, goal=SGD_GOAL)
    udf.register(con)
    ours = median_seconds(lambda _: con.sql(TRAINING).to_arrow_table(), 5)
    found = rmse(predictions_of(scalar(con, TRAINING), split.test), split)
    note = f"RMSE {found:.4f} against {rmse(theirs.predictions, split):.4f}"
    work, name = "`recsql_cmf_train` on the ratings alone", f"LIBMF, {theirs.settings}"
    yield row(FITTING, work, ours, name, theirs.seconds, note)
    for coupling in ("none", "coupled"):
        settings = Settings.parse({"predictor": "cmf", "coupling": coupling})
        ours = median_seconds(lambda _, settings=settings: table_to_factors(con, settings), 5)
        recsql.fit(con, predictor="cmf", coupling=coupling)
        work = f"`cmf`, coupling {coupling}, table to factors"
        note = errors(con, split, theirs)
        yield row(FITTING, work, ours, name, theirs.seconds, note)


def sparse_fit():
    split = inputs.real("book-crossing")
    cases = {"'s ratings": replace(split, users=None, items=None), ", with attributes": split}
    for number, (case, tables) in enumerate(cases.items()):
        Path(str(number)).mkdir()
        with chdir(str(number)), beside_release(tables) as sessions:
            ours, theirs = in_turn(sessions, lambda timed, _: timed("fit"), 1)
        yield row(FITTING, f"whole fit on Book-Crossing{case}", ours, "recsql 0.1.1", theirs)


def neighbours():
    warm_up(["item_knn"])
    split = inputs.real("ml-1m")
    con = loaded(split)
    fit = seconds(partial(recsql.fit, con, predictor="item_knn"))
    items = peer("ratings.surprise", split, side="item", predict=True)
    query = "SELECT count(pcc) FROM recsql.item_pcc('recsql.rating_log')"
    ours = median_seconds(lambda _: con.execute(query).fetchall(), 3)
    yield row(FITTING, "all item Pearson, SQL macro", ours, "Surprise", items.seconds)
    with numbering(con):
        data = read_training(con, None, 0)
    ours, theirs = (
        median_seconds(lambda _: pearson_neighbours(data.by_item, 100)),
        peer("ratings.lenskit", split),
    )
    yield row(FITTING, "item neighbours, kernel", ours, "LensKit, by cosine", theirs.seconds)
    ours, theirs = (
        median_seconds(lambda _: pearson_neighbours(data.by_user, 100)),
        peer("ratings.surprise", split, side="user"),
    )
    yield row(FITTING, "user neighbours, kernel", ours, "Surprise", theirs.seconds)
    predict = median_seconds(lambda _: recsql.predict(con, split.test), 3)
    work, note = "k-NN prediction of the test rows", errors(con, split, items)
    yield row(SERVING, work, predict, "Surprise", items.predict_seconds, note)
    work, theirs = "whole `item_knn` fit and prediction", items.seconds + items.predict_seconds
    yield row(FITTING, work, fit + predict, "Surprise", theirs)


def demo():
    """The release's demo is a smaller one, of ratings alone."""

    def timed(python, turn, run):
        folder = Path(f"{python == sys.executable}-{turn}")
        folder.mkdir(exist_ok=True)
        place = {"NUMBA_CACHE_DIR": str(folder), "PYTHONPATH": ""}
        return seconds(partial(shell, "demo", folder / f"{run}.duckdb", python=python, **place))

    pythons = sys.executable, python_of("release")
    for run in ("first run, compiling", "later run"):
        ours, theirs = in_turn(pythons, partial(timed, run=run), 3)
        yield row(FITTING, f"`recsql demo`, {run}", ours, "recsql 0.1.1", theirs)


def loading():
    files = write_shop("shop", int(10_000_000 * inputs.sample_share()), stars=True)
    pl.scan_parquet(files["ratings"]).select(*inputs.PAIR, "rating").sink_csv("ratings.csv")

    def bare(turn):
        with duckdb.connect(f"bare{turn}.duckdb") as con:
            con.execute("CREATE TABLE r AS FROM read_csv('ratings.csv')")

    ours = median_seconds(lambda turn: recsql.load(f"{turn}.duckdb", "ratings.csv"), 3)
    theirs = median_seconds(bare, 3)
    yield row(FITTING, "loading 10 million CSV rows", ours, "DuckDB's bare `read_csv`", theirs)


def errors(con, split, theirs):
    ours = rmse(recsql.predict(con, split.test)["predicted_rating"], split)
    return f"RMSE {ours:.4f} against {rmse(theirs.predictions, split):.4f}"


_SERVING = (live_lists, stored_lists, shop_jobs)
_FITTING = (beside_sasrec, beside_myfm, beside_libmf, sparse_fit, neighbours, demo, loading)
PARTS = {part.__name__: part for part in (*_SERVING, *_FITTING)}
