"""The default fit on one Dask worker of one thread, and on two."""

import re
from functools import partial
from pathlib import Path

import psutil
from distributed import Client, LocalCluster

import recsql
from tests.benchmarks.measuring import measured, warm_up
from tests.benchmarks.page import Table, duration
from tests.benchmarks.scale import TABLES, generated_database

DASK = Table("dask", ["fit", "time", "times faster", "driver GB", "GB a worker", "traffic GB"])


def workers(size, kind):
    (db, _), times = generated_database(size, kind), []
    warm_up()
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    for n_workers, label in ((1, "one worker"), (2, "two workers")):
        options = {"n_workers": n_workers, "threads_per_worker": 1, "host": "127.0.0.1"}
        with (
            LocalCluster(processes=True, **options, **loopback) as cluster,
            Client(cluster) as client,
        ):
            recsql.fit("warm.duckdb" if kind == "stars" else "orders.duckdb", scheduler=client)
            moved = sum(client.run(_file_bytes).values())
            with measured() as took:
                recsql.fit(db, scheduler=client)
            times.append(took.seconds)
            cells = {
                "time": duration(took.seconds),
                "times faster": times[0] / took.seconds if n_workers > 1 else None,
                "driver GB": took.gigabytes,
                "GB a worker": max(client.run(_peak_gigabytes).values()),
                "traffic GB": (sum(client.run(_file_bytes).values()) - moved) / 1e9,
            }
            yield DASK.row(f"{size} {kind}, {label}", cells)


def _file_bytes():
    """What a worker has read and written, nearly all of it in the shared folder."""
    counters = psutil.Process().io_counters()
    return counters.read_chars + counters.write_chars


def _peak_gigabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e9


PARTS = {
    f"{kind} {size}": partial(workers, size, kind) for kind in TABLES for size in ("2.5M", "25M")
}
