"""Clocks, peak memory, and quality measures that owe nothing to recsql's own."""

import os
import statistics
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, contextmanager
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import duckdb
import numpy as np
import polars as pl
import psutil

import recsql
from tests.benchmarks.inputs import PAIR
from tests.generated import dated_orders, taste_groups


def isolated(part):
    """A part's rows and any failure, from a process of its own that works in a temporary folder."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_in_temporary_folder, part).result()


def _in_temporary_folder(part):
    rows = []
    with TemporaryDirectory(prefix="recsql-benchmark-") as folder, chdir(folder):
        try:
            rows.extend(part())
        except Exception:  # the rows so far are worth keeping
            return rows, traceback.format_exc()
    return rows, None


def warm_up(predictors=("bayes_cmf",)):
    """Import everything and compile the kernels, so that no timing includes that."""
    users = pl.DataFrame({"user_id": range(310)}).with_columns(a=pl.first() % 4, b=pl.first() % 7)
    recsql.load("warm.duckdb", ratings=taste_groups(), users=users)
    for predictor in predictors:
        recsql.fit("warm.duckdb", predictor=predictor)
    items = pl.DataFrame({"item_id": range(60)}).with_columns(shelf=pl.first() % 5)
    recsql.load("orders.duckdb", ratings=dated_orders(), items=items)
    recsql.fit("orders.duckdb")
    recsql.recommend("orders.duckdb")


def loaded(split):
    return split.load(duckdb.connect().execute("SET enable_progress_bar = false"))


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


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def median_seconds(work, repeats=5):
    """The median time of `work(0)`, `work(1)`, ..."""
    return statistics.median(seconds(work, turn) for turn in range(repeats))


def shell(*arguments, python=sys.executable, **environment):
    command = [python, "-m", "recsql", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, env=os.environ | environment, check=False)
    assert done.returncode == 0, done.stderr.decode()


def rmse(predictions, split):
    low, high = split.train["rating"].min(), split.train["rating"].max()
    errors = np.clip(np.asarray(predictions), low, high) - split.test["rating"].to_numpy()
    return float(np.sqrt(np.mean(errors**2)))


def list_measures(lists, split):
    """Means at `split.n` over the users who have a history and a hit, and nDCG's standard error."""
    found = split.hits.join(lists.filter(pl.col("rank") <= split.n), on=PAIR, how="left")
    rank = pl.col("rank")
    users = found.group_by("user_id").agg(
        pl.len(), gain=(1 / (rank + 1).log(2)).sum(), found=rank.count(), first=rank.min()
    )
    best = np.cumsum(1 / np.log2(np.arange(split.n) + 2))
    gains = users["gain"] / best[users["len"].clip(1, split.n).to_numpy() - 1]
    return {
        "nDCG": gains.mean(),
        "hit rate": (users["found"] > 0).mean(),
        "recall": (users["found"] / users["len"]).mean(),
        "MRR": (1 / users["first"]).fill_null(0).mean(),
        "error": gains.std() / len(users) ** 0.5,
        "users": len(users),
    }


def ndcg(lists, split):
    return list_measures(lists, split)["nDCG"]
