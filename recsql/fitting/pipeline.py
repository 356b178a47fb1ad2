"""The stages of a fit, in order.

A first round learns from most of the ratings, and the rest tune the thresholds. A second round
learns from all of them, and is stored.
"""

import json
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import ModelError, OptionError
from recsql.fitting import model_tables
from recsql.fitting.lists import shortlists, store_lists
from recsql.fitting.reading import numbering, read_training
from recsql.fitting.rounds import Needs, Round, learn
from recsql.fitting.settings import FitOptions, Settings
from recsql.fitting.stopwatch import Stopwatch
from recsql.fitting.tuning import Tuning, scored_round, tune, untuned
from recsql.runtime.sqlfiles import script
from recsql.sparse.scaleout import Workers
from recsql.stages.clustering.traits import store_traits
from recsql.stages.predictors.unrated import with_similar_by_attributes
from recsql.stages.training import Training
from recsql.store.database import scalar
from recsql.store.schema import delete_model_rows

FEWEST_TO_TUNE = 100
MOST_HELD_OUT = 100_000

Inspector = Callable[[Connection, Round], None]


def fit_model(
    con: Connection,
    model: str,
    settings: Settings,
    needs: Needs = Needs(),  # noqa: B008 (frozen)
    inspect: Inspector | None = None,
    workers: Workers | None = None,
) -> Round:
    """Fit and store a model. `inspect` sees the first round's scratch database, once tuned."""
    watch, options = Stopwatch(), settings.fit
    with ExitStack() as stack:
        with watch.stage("predictor"):
            stack.enter_context(numbering(con))
            data = read_training(con, options.liked_from, options.seed, workers)
            _check_options(data, options)
            split = _split(data)
        first = learn(con, split, settings, needs, watch, None) if split else None
        with watch.stage("gate"):
            tuning = _tuning(con, data, first, options, needs, inspect)
        final = learn(con, data, settings, needs, watch, first)
        _forget(con, model)
        _store(con, model, final, settings, tuning, watch)
    _store_steps(con, model, {"held out": first, "final": final})
    stages = {"stage": list(watch.seconds), "seconds": list(watch.seconds.values())}
    model_tables.insert(con, "model_stages", model, stages)
    return final


def held_out_share(n_ratings: int) -> float:
    """A fifth of small data, a tenth of most, and no more than thresholds need of large data."""
    wanted = min(max(n_ratings / 10, 10_000), n_ratings / 5, MOST_HELD_OUT)
    return wanted / n_ratings


def _split(data: Training) -> Training | None:
    if data.n_ratings < FEWEST_TO_TUNE:
        return None
    return data.hold_out(held_out_share(data.n_ratings))


def _check_options(data: Training, options: FitOptions) -> None:
    for name in ("liked_from", "min_precision", "min_recall"):
        if data.scale is None and getattr(options, name) is not None:
            raise OptionError(f"{name} needs ratings, and this table has no rating column")


def _tuning(
    con: Connection,
    data: Training,
    first: Round | None,
    options: FitOptions,
    needs: Needs,
    inspect: Inspector | None,
) -> Tuning | None:
    if data.scale is None:
        return None
    if first is None and (options.min_precision, options.min_recall) != (None, None):
        raise ModelError("there are too few ratings to promise a precision or a recall")
    if first is None or not needs.gate:
        return untuned(data.scale)
    with scored_round(con, first, options) as scratch:
        tuning = tune(scratch, first, options)
        if inspect is not None:
            inspect(scratch, first)
    return tuning


def _forget(con: Connection, model: str) -> None:
    """Delete the previous fit. The trials of a search and the evaluations outlast it."""
    kept = {
        table: con.sql(f"FROM recsql.{table} WHERE model = ?", params=[model]).to_arrow_table()
        for table in ("model_trials", "model_evaluations")
    }
    delete_model_rows(con, model)
    for table, rows in kept.items():
        model_tables.insert(con, table, model, rows.drop_columns("model"))


def _store(
    con: Connection,
    model: str,
    final: Round,
    settings: Settings,
    tuning: Tuning | None,
    watch: Stopwatch,
) -> None:
    options, data = settings.fit, final.data
    with watch.stage("predictor"):
        ids = {side: _ids(con, side) for side in ("user", "item")}
        model_tables.store_predictor(con, model, final, ids)
    with watch.stage("snapshot"):
        model_tables.store_ratings(con, model, data)
        info = _info(final, settings, tuning)
        info["fingerprint"] = scalar(con, script("queries/store/fingerprint"))
        model_tables.insert_row(con, "model_info", model, info)
    if final.clusters is not None:
        with watch.stage("clusters"):
            model_tables.store_averages(con, model, options.form)
            model_tables.store_distances(con, model, final.clusters)
            store_traits(con, model)
    if tuning is not None:
        with watch.stage("gate"):
            model_tables.insert_row(con, "thresholds", model, tuning.thresholds._asdict())
            if tuning.grid is not None:
                model_tables.insert(con, "model_grid", model, tuning.grid)
            if tuning.metrics is not None:
                labels = {"split": "tuning", "method": "model", "evaluated_at": info["fitted_at"]}
                model_tables.insert_row(con, "model_metrics", model, labels | tuning.metrics)
    if final.ranker is not None:
        with watch.stage("ranker"):
            similar = with_similar_by_attributes(final.ranker.similar, data)
            model_tables.store_ranker(con, model, final.ranker, similar)
        with watch.stage("lists"):
            pairs = shortlists(data, final.ranker, info["candidates"])
            store_lists(con, model, pairs, info["stored"])


def _ids(con: Connection, side: str) -> pa.ChunkedArray:
    return con.sql(f"SELECT id FROM _recsql_{side}s ORDER BY number").to_arrow_table()["id"]


def _info(final: Round, settings: Settings, tuning: Tuning | None) -> dict[str, Any]:
    options = settings.fit
    info = model_tables.predictor_constants(final.predictor, final.data) | {
        "clustering": options.clustering,
        "clusters": int(final.clusters.labels.max()) + 1 if final.clusters else None,
        "options": json.dumps(settings.as_dict()),
        "fitted_at": datetime.now(UTC).replace(tzinfo=None),
        "ratings": final.data.n_ratings,
        "candidates": max(options.candidates, options.stored),
        "ranker_settings": json.dumps(final.ranker.settings) if final.ranker else None,
        "stored": options.stored,
        "min_precision": options.min_precision,
    }
    if tuning is not None:
        info |= {f"fitted_{name}": value for name, value in tuning.thresholds._asdict().items()}
        info |= {f"chance_{name}": value for name, value in tuning.chance._asdict().items()}
        info |= {"predictor": options.predictor} | tuning.ordering._asdict()
    return info


def _store_steps(con: Connection, model: str, rounds: dict[str, Round | None]) -> None:
    rows = [
        {"round": name, **step._asdict()}
        for name, learnt in rounds.items()
        if learnt is not None
        for step in learnt.predictor.steps
    ]
    if rows:
        model_tables.insert(con, "model_steps", model, pa.Table.from_pylist(rows))
