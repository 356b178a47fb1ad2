"""A real scheduler and worker processes, on loopback."""

import operator
import os
import signal

import duckdb
import numpy as np
import polars as pl
import pytest
from distributed import Client, LocalCluster, SchedulerPlugin
from polars.testing import assert_frame_equal

import recsql
from recsql.fitting.reading import numbering, read_training
from recsql.fitting.settings import PREDICTORS
from recsql.sparse.neighbours import pearson_neighbours
from recsql.sparse.scaleout import connected, matrix
from tests.generated import taste_groups

RATINGS = taste_groups(users=1500, items=250, density=0.25)  # enough for two shards
USERS = pl.DataFrame({"user_id": range(1510)}).with_columns(group=pl.col("user_id") % 4)


# Without a dashboard, the scheduler still answers health checks, by default on a fixed port.
LOOPBACK = {
    "processes": True,
    "host": "127.0.0.1",
    "dashboard_address": None,
    "worker_dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


class Killer(SchedulerPlugin):
    """Kills these processes once so many tasks are done."""

    def __init__(self, victims, after):
        self.victims, self.left = victims, after

    def transition(self, key, start, finish, *args, **kwargs):
        self.left -= (start, finish) == ("processing", "memory")
        while self.left == 0 and self.victims:
            os.kill(self.victims.pop(), signal.SIGKILL)


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def con():
    con = duckdb.connect()
    recsql.load(con, ratings=RATINGS, users=USERS)
    return con


def assert_same_models(con):
    pairs = RATINGS.gather_every(40).with_columns(pl.col("user_id") + 10)
    for ask in (recsql.recommend, lambda con, model: recsql.predict(con, pairs, model)):
        assert_frame_equal(ask(con, model="there"), ask(con, model="here"), abs_tol=1e-4)


@pytest.mark.parametrize("predictor", list(PREDICTORS))
def test_a_cluster_fits_the_same_model(client, con, predictor, tmp_path):
    options = {"bayes_cmf": {"sweeps": 10}, "cmf": {"epochs": 8}}.get(predictor, {})
    recsql.fit(con, "here", predictor, **options)
    finished = client.run(lambda dask_worker: dask_worker.state.executed_count)
    address = client.scheduler.address
    recsql.fit(con, "there", predictor, scheduler=address, shared_folder=tmp_path, **options)
    assert_same_models(con)
    now = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert all(now[worker] > finished[worker] for worker in finished)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("bounds", [[0, 1510], [0, 7, 7, 400, 900, 1510]])
def test_hands_of_any_size_give_the_shards_in_order(client, con, bounds, monkeypatch):
    monkeypatch.setattr(matrix, "shard_bounds", lambda counts: np.minimum(bounds, len(counts)))
    with connected(client, None) as workers, numbering(con):
        here, there = (read_training(con, None, 0, w).by_user for w in (None, workers))
        files = sorted(workers.folder.iterdir())
        firsts = there.map(operator.getitem, each=[(0,)] * (len(bounds) - 1))
        shards = list(there.shards())
        assert sorted(workers.folder.iterdir()) == files, "a step leaves no files behind"
        found = pearson_neighbours(there, 5)
    assert firsts == [shard.first for shard in shards] == bounds[:-1]
    assert np.array_equal(found.index, pearson_neighbours(here, 5).index)


def test_folds_run_on_the_cluster(client, con):
    options = {"split": "kfold", "folds": 2, "predictor": "bias", "controls": False}
    there = recsql.evaluate(con, scheduler=client, **options)
    assert_frame_equal(there, recsql.evaluate(con, **options))


def test_a_killed_worker_does_not_change_the_model(client, con):
    victim = next(iter(client.run(os.getpid).values()))
    client.register_plugin(Killer([victim], after=200))
    recsql.fit(con, "there", scheduler=client, sweeps=20)
    assert victim not in client.run(os.getpid).values()
    recsql.fit(con, "here", sweeps=20)
    assert_same_models(con)


def test_when_every_worker_dies_the_fit_fails_and_the_old_model_serves(con, monkeypatch):
    monkeypatch.setattr("recsql.sparse.scaleout.workers.POLL_SECONDS", 0.5)
    monkeypatch.setattr("recsql.sparse.scaleout.workers.RESTART_SECONDS", 1)
    recsql.fit(con, predictor="bias", clustering="none")
    before = recsql.recommend(con)
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        # As if its machine were gone: the nanny does not start another.
        client.run(lambda dask_worker: dask_worker.close_gracefully(), nanny=True)
        client.register_plugin(Killer(list(client.run(os.getpid).values()), after=10))
        with pytest.raises(recsql.RecsqlError, match="every Dask worker is gone"):
            recsql.fit(con, scheduler=client)
    assert_frame_equal(recsql.recommend(con), before)


def test_a_scheduler_that_is_not_an_address_is_refused(con):
    with pytest.raises(recsql.RecsqlError, match="scheduler must be text"):
        recsql.fit(con, scheduler=8786)
