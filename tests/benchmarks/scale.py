"""How each stage's time and memory grow with the ratings, and Book-Crossing with all it has."""

import logging
from collections import defaultdict
from functools import partial
from pathlib import Path

import duckdb

import recsql
from recsql.fitting.footprint import footprint
from recsql.fitting.settings import PREDICTORS, Settings
from recsql.runtime.progress import log
from recsql.store.database import scalar
from recsql.store.resources import RUNTIME
from tests.benchmarks import inputs
from tests.benchmarks.measuring import isolated, measured, median_seconds, warm_up
from tests.realdata import dataset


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


def generated_database(n_ratings):
    """Made in another process, whose memory does not count."""
    path = Path("scale.duckdb").absolute()
    isolated(partial(_generate, path, n_ratings))
    return path


def _generate(path, n_ratings):
    recsql.load(path, ratings=inputs.long_tailed(n_ratings))
    return []


def stages(n_ratings):
    db, peaks = generated_database(n_ratings), StagePeaks()
    warm_up(["bayes_cmf"])
    log.addHandler(peaks)
    log.setLevel(logging.DEBUG)
    with measured(peaks.sample) as took:
        recsql.fit(db)
    with duckdb.connect(db, read_only=True) as con:
        for stage, seconds in con.sql("SELECT stage, seconds FROM recsql.fit_stages").fetchall():
            yield {"stage": stage, "s": seconds, "peak GB": peaks.gigabytes.get(stage)}
        yield {"stage": "whole fit", "s": took.seconds, "peak GB": took.gigabytes}
        live = median_seconds(lambda u: con.sql(f"CALL recsql.recommend({u + 1})"), 11)
        yield {"stage": "one live list", "s": live}
        stored = median_seconds(lambda u: recsql.recommend(con, u + 1), 11)
        yield {"stage": "one stored list", "s": stored}
        with measured() as took:
            con.sql("CALL recsql.recommend(0)")
        yield {"stage": "a live list for the heaviest user", "s": took.seconds}


def other_predictors(n_ratings):
    db = generated_database(n_ratings)
    for predictor in PREDICTORS:
        if predictor != "bayes_cmf":
            yield from isolated(partial(_fit_alone, db, predictor))


def book_crossing():
    db = Path("books.duckdb").absolute()
    recsql.load(db, ratings=dataset("book-crossing"), zero="rating")
    for predictor in PREDICTORS:
        yield from isolated(partial(_fit_alone, db, predictor))


def _fit_alone(db, predictor):
    with measured() as took:
        recsql.fit(db, predictor=predictor)
    with duckdb.connect(db, read_only=True) as con:
        stage = scalar(con, "SELECT seconds FROM recsql.fit_stages WHERE stage = 'predictor'")
        estimate = RUNTIME + sum(footprint(con, Settings.parse({"predictor": predictor})))
    row = {"predictor": predictor, "s": took.seconds, "of which the predictor": stage}
    yield row | {"peak GB": took.gigabytes, "estimated GB": estimate / 1e9}


SIZES = (250_000, 2_500_000, 25_000_000)
PARTS = {f"stages, {n:,} ratings": partial(stages, n) for n in SIZES}
PARTS |= {f"other predictors, {n:,} ratings": partial(other_predictors, n) for n in SIZES[1:]}
PARTS["book-crossing, all 1.15 million rows"] = book_crossing
