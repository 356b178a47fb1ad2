"""The stages of a fit, in order.

A first round learns from the earlier events, and the later ones teach the order and tune the
thresholds. A second round learns from all of them, and is stored.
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
from recsql.fitting.lists import store_lists
from recsql.fitting.ranking import Ranking, learn_ranking
from recsql.fitting.reading import numbering, read_training
from recsql.fitting.rounds import Needs, Round, learn
from recsql.fitting.settings import FitOptions, Settings
from recsql.fitting.splitting import first_round_split
from recsql.fitting.stopwatch import Stopwatch
from recsql.fitting.tuning import Tuning, scored_round, tune, untuned
from recsql.runtime.sqlfiles import script
from recsql.sparse.scaleout import Workers
from recsql.stages import sales
from recsql.stages.clustering.traits import store_traits
from recsql.stages.ordering.teaching import Tried
from recsql.stages.training import Training
from recsql.store import schema
from recsql.store.database import scalar
from recsql.store.switches import switched, switches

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
            data = read_training(con, options.liked_from, options.seed, workers, with_log=True)
            _check_options(data, settings)
        ranking = learn_ranking(con, data, watch) if needs.lists else None
        with watch.stage("predictor"):
            split = first_round_split(data)
        first = learn(split, settings, needs, watch, None) if split else None
        with watch.stage("gate"):
            tried = ranking.order.tried if ranking else None
            tuning = _tuning(con, data, first, tried, options, needs, inspect)
        final = learn(data, settings, needs, watch, first)
        _store(con, model, final, ranking, settings, tuning, watch)
    _store_steps(con, model, {"held out": first, "final": final})
    stages = {"stage": list(watch.seconds), "seconds": list(watch.seconds.values())}
    model_tables.insert(con, "model_stages", model, stages)
    return final


def _check_options(data: Training, settings: Settings) -> None:
    floors = ("liked_from", "min_precision", "min_recall")
    given = [name for name in floors if getattr(settings.fit, name) is not None]
    given += settings.explicit
    if data.scale is None and given:
        raise OptionError(f"{given[0]} needs ratings, and this table has no rating column")


def _tuning(
    con: Connection,
    data: Training,
    first: Round | None,
    tried: Tried | None,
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
        tuning = tune(scratch, first, tried, options)
        if inspect is not None:
            inspect(scratch, first)
    return tuning


def _forget(con: Connection, model: str) -> None:
    """Delete the previous fit. The trials of a search and the evaluations outlast it."""
    kept = {
        table: con.sql(f"FROM recsql.{table} WHERE model = ?", params=[model]).to_arrow_table()
        for table in ("model_trials", "model_evaluations")
    }
    schema.delete_model_rows(con, model)
    for table, rows in kept.items():
        model_tables.insert(con, table, model, rows.drop_columns("model"))


def _store(
    con: Connection,
    model: str,
    final: Round,
    ranking: Ranking | None,
    settings: Settings,
    tuning: Tuning | None,
    watch: Stopwatch,
) -> None:
    options, data, installed = settings.fit, final.data, switches(con)
    _forget(con, model)
    with watch.stage("predictor"):
        model_tables.store_users_and_items(
            con, model, final, ranking.sources.items if ranking else None
        )
        model_tables.store_neighbours(con, model, final.predictor)
    with watch.stage("snapshot"):
        model_tables.store_ratings(con, model, data)
        info = _info(final, ranking, settings, tuning)
        info["catalogue_digest"] = scalar(
            con, switched(con, "serving/stages/catalogue_digest", installed)
        )
        info["fingerprint"] = scalar(con, script("queries/store/fingerprint"))
        model_tables.insert_row(con, "model_info", model, info)
        if switches(con) != installed:
            schema.install(con)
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
    if ranking is not None:
        with watch.stage("links"):
            model_tables.store_links(con, model, ranking.sources)
            model_tables.store_similar(con, model, ranking.similar)
        with watch.stage("sales"):
            sales.store(con, model, data)
        with watch.stage("lists"):
            store_lists(con, model, data, ranking, options)


def _info(
    final: Round, ranking: Ranking | None, settings: Settings, tuning: Tuning | None
) -> dict[str, Any]:
    options = settings.fit
    info = model_tables.predictor_constants(final.predictor, final.data) | {
        "clustering": options.clustering,
        "clusters": int(final.clusters.labels.max()) + 1 if final.clusters else None,
        "options": json.dumps(settings.as_dict()),
        "fitted_at": datetime.now(UTC).replace(tzinfo=None),
        "ratings": final.data.n_ratings,
        "candidates": max(options.candidates, options.stored),
        "include_rated": options.include_rated,
        "stored": options.stored,
        "min_precision": options.min_precision,
    }
    if ranking is not None and (log := final.data.log):
        info |= {name: table.tolist() for name, table in ranking.order.network._asdict().items()}
        info |= {"clock": log.clock, "now": log.now, "horizon": log.horizon}
        info["repeats"] = ranking.sources.items.repeats
    if tuning is not None:
        info |= {f"fitted_{name}": value for name, value in tuning.thresholds._asdict().items()}
        info |= {f"chance_{name}": value for name, value in tuning.chance._asdict().items()}
        info |= {"predictor": options.predictor} | tuning.blend._asdict()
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
