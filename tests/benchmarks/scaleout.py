"""The default fit on one Dask worker of one thread, and on two."""

import re
from functools import partial
from pathlib import Path

import psutil
from distributed import Client, LocalCluster

import recsql
from tests.benchmarks.measuring import measured, warm_up
from tests.benchmarks.scale import generated_database


def workers(n_ratings):
    db = generated_database(n_ratings)
    warm_up(["bayes_cmf"])
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    for n_workers in (1, 2):
        options = {"n_workers": n_workers, "threads_per_worker": 1, "host": "127.0.0.1"}
        with (
            LocalCluster(processes=True, **options, **loopback) as cluster,
            Client(cluster) as client,
        ):
            recsql.fit("warm.duckdb", scheduler=client)
            moved = sum(client.run(_file_bytes).values())
            with measured() as took:
                recsql.fit(db, scheduler=client)
            yield {
                "workers": n_workers,
                "s": took.seconds,
                "driver GB": took.gigabytes,
                "GB per worker": max(client.run(_peak_gigabytes).values()),
                "traffic GB": (sum(client.run(_file_bytes).values()) - moved) / 1e9,
            }


def _file_bytes():
    """What a worker has read and written, nearly all of it in the shared folder."""
    counters = psutil.Process().io_counters()
    return counters.read_chars + counters.write_chars


def _peak_gigabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e9


PARTS = {f"{n:,} ratings": partial(workers, n) for n in (2_500_000, 25_000_000)}
