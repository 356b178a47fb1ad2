"""Clocks, peak memory, quality measures, and the way to a peer's process."""

import json
import os
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, contextmanager
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
import polars as pl
import psutil
from tabulate import tabulate

import recsql
from recsql.fitting.settings import PREDICTORS
from tests.generated import taste_groups


def isolated(part):
    """A part's rows, from a process of its own that works in a temporary folder."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_in_temporary_folder, part).result()


def _in_temporary_folder(part):
    with TemporaryDirectory(prefix="recsql-benchmark-") as folder, chdir(folder):
        return list(part())


def markdown(rows):
    return tabulate(rows, headers="keys", tablefmt="github", floatfmt=".4g", missingval="")


def warm_up(predictors=PREDICTORS):
    """Import everything and compile the kernels, so that no timing includes that."""
    users = pl.DataFrame({"user_id": range(310)}).with_columns(a=pl.first() % 4, b=pl.first() % 7)
    recsql.load("warm.duckdb", ratings=taste_groups(), users=users)
    for predictor in predictors:
        recsql.fit("warm.duckdb", predictor=predictor)
    recsql.recommend("warm.duckdb")


@contextmanager
def measured(on_sample=lambda gigabytes: None):
    """The block's `seconds`, and this process's peak `gigabytes` while it ran."""
    result, done, process = SimpleNamespace(gigabytes=0.0), threading.Event(), psutil.Process()

    def watch():
        while True:
            now = process.memory_info().rss / 1e9
            result.gigabytes = max(result.gigabytes, now)
            on_sample(now)
            if done.wait(0.05):
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    start = time.perf_counter()
    try:
        yield result
    finally:
        result.seconds = time.perf_counter() - start
        done.set()
        watcher.join()


def median_seconds(work, repeats=5):
    """The median time of `work(0)`, `work(1)`, ..."""
    times = []
    for turn in range(repeats):
        start = time.perf_counter()
        work(turn)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def shell(*arguments, **environment):
    command = [sys.executable, "-m", "recsql", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)


def peer(task, split, **settings):
    """Run a function of peers.py on a split. Its figures, with `predictions` or `lists` if any."""
    users, items = (
        pl.concat([split.train[column], split.test[column]]).unique().sort()
        for column in ("user_id", "item_id")
    )
    for name, rows in (("train", split.train), ("test", split.test)):
        numbers = users.search_sorted(rows["user_id"]), items.search_sorted(rows["item_id"])
        np.save(f"{name}.npy", np.column_stack([*numbers, rows["rating"].cast(pl.Float64)]))
    command = [os.environ.get("RECSQL_PEERS", sys.executable), Path(__file__).with_name("peers.py")]
    settings = json.dumps({"liked_from": split.liked_from} | settings)
    subprocess.run([*command, task, settings], check=True, stdout=subprocess.DEVNULL)
    with np.load("result.npz") as saved:
        result = SimpleNamespace(**{name: saved[name][()] for name in saved})
    if hasattr(result, "lists"):
        row, place = np.nonzero(result.lists >= 0)
        columns = {"user_id": users[result.listed[row]], "item_id": items[result.lists[row, place]]}
        result.lists = pl.DataFrame(columns | {"rank": place + 1})
    return result


def rmse(predictions, split):
    low, high = split.train["rating"].min(), split.train["rating"].max()
    errors = np.clip(np.asarray(predictions), low, high) - split.test["rating"].to_numpy()
    return float(np.sqrt(np.mean(errors**2)))


def ndcg(lists, split):
    """nDCG@10 over the users who have a training rating and a liked test rating."""
    liked = split.test.filter(pl.col("rating") >= split.liked_from)
    liked = liked.join(split.train, on="user_id", how="semi").unique(["user_id", "item_id"])
    found = liked.join(lists.filter(pl.col("rank") <= 10), on=["user_id", "item_id"], how="left")
    users = found.group_by("user_id").agg(pl.len(), gain=(1 / (pl.col("rank") + 1).log(2)).sum())
    best = np.cumsum(1 / np.log2(np.arange(2, 12)))[users["len"].clip(1, 10).to_numpy() - 1]
    return float(np.mean(users["gain"].to_numpy() / best))
