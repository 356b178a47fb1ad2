"""How a fit's time and memory grow with the events, beside its own estimate of the memory."""

import logging
from collections import defaultdict
from functools import partial
from pathlib import Path

import duckdb

import recsql
from recsql.fitting.footprint import footprint
from recsql.fitting.settings import Settings
from recsql.runtime.progress import log
from recsql.store.resources import RUNTIME
from tests.benchmarks.inputs import sample_share
from tests.benchmarks.measuring import isolated, measured, median_seconds, seconds, warm_up
from tests.benchmarks.page import Table, duration
from tests.benchmarks.shop import write_shop
from tests.benchmarks.speed import job_times

SIZES = {"0.25M": 250_000, "2.5M": 2_500_000, "25M": 25_000_000, "100M": 100_000_000}
TABLES = {kind: Table(f"scale of {kind}", ["work", *SIZES]) for kind in ("purchases", "stars")}


class StagePeaks(logging.Handler):
    """Follows the fit's log, to charge each sample of memory to the stage that is running."""

    def __init__(self):
        super().__init__()
        self.stage, self.gigabytes = None, defaultdict(float)

    def emit(self, record):
        if record.msg.startswith("fitting"):
            self.stage = record.args[0]

    def sample(self, gigabytes):
        self.gigabytes[self.stage] = max(self.gigabytes[self.stage], gigabytes)


def generated_database(size, kind):
    """Made in another process, whose memory does not count. Also the seconds of its `load`."""
    path = Path("scale.duckdb").absolute()
    found, failure = isolated(partial(_generate, path, int(SIZES[size] * sample_share()), kind))
    assert not failure, failure
    return path, found[0]


def _generate(path, n_events, kind):
    yield seconds(
        partial(recsql.load, path, guest="none", **write_shop("shop", n_events, kind == "stars"))
    )


def stages(size, kind):
    def row(work, text):
        return TABLES[kind].row(work, {size: text})

    (db, loading), peaks = generated_database(size, kind), StagePeaks()
    yield row("load", duration(loading))
    warm_up()
    log.addHandler(peaks)
    log.setLevel(logging.DEBUG)
    with measured(peaks.sample) as took:
        recsql.fit(db)
    yield row("**whole fit**", f"{duration(took.seconds)}, {took.gigabytes:.1f} GB")
    with duckdb.connect(db, read_only=True) as con:
        estimate = RUNTIME + sum(footprint(con, Settings.parse({})))
        yield row("its memory estimate", f"{estimate / 1e9:.1f} GB")
        for stage, spent in con.sql("SELECT stage, seconds FROM recsql.fit_stages").fetchall():
            peak = f", {peaks.gigabytes[stage]:.1f} GB" if stage in peaks.gigabytes else ""
            yield row(f"stage {stage}", duration(spent) + peak)
        pairs = con.sql("SELECT range + 1 AS user_id, 7 * range AS item_id FROM range(21)").pl()
        for job, spent in job_times(con, pairs).items():
            yield row(f"`{job}`, SQL", duration(spent))
        stored = median_seconds(lambda user: recsql.recommend(con, user + 1), 21)
        yield row("one stored list, Python", duration(stored))
        heaviest = seconds(lambda: con.execute("FROM recsql.recommend(0)").fetchall())
        yield row("`recommend` for the heaviest user, SQL", duration(heaviest))


PARTS = {
    f"{kind} {size}": partial(stages, size, kind)
    for kind in TABLES
    for size in SIZES
    if (kind, size) != ("stars", "100M")
}
