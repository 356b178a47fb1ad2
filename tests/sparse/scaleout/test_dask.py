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


@pytest.fixture(scope="module")
def client():
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", **loopback
        ) as cluster,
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
    recsql.fit(con, "here", predictor)
    finished = client.run(lambda dask_worker: dask_worker.state.executed_count)
    address = client.scheduler.address
    recsql.fit(con, "there", predictor, scheduler=address, shared_folder=tmp_path)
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
    options = {"split": "kfold", "folds": 3, "predictor": "bias", "controls": False}
    there = recsql.evaluate(con, scheduler=client, **options)
    assert_frame_equal(there, recsql.evaluate(con, **options))


def test_a_killed_worker_does_not_change_the_model(client, con):
    class Killer(SchedulerPlugin):
        def __init__(self, victim):
            self.victim, self.finished = victim, 0

        def transition(self, key, start, finish, *args, **kwargs):
            self.finished += (start, finish) == ("processing", "memory")
            if self.finished == 200 and self.victim:
                os.kill(self.victim, signal.SIGKILL)
                self.victim = None

    victim = next(iter(client.run(os.getpid).values()))
    client.register_plugin(Killer(victim))
    recsql.fit(con, "there", scheduler=client)
    assert victim not in client.run(os.getpid).values()
    recsql.fit(con, "here")
    assert_same_models(con)


def test_a_scheduler_that_is_not_an_address_is_refused(con):
    with pytest.raises(recsql.RecsqlError, match="scheduler must be text"):
        recsql.fit(con, scheduler=8786)
