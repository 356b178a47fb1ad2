"""Every method on one data set: a small search, then the folds.

Each fold trains on four fifths of the ratings, as a fit does: a first round beside held-out
ratings, and a second that takes them in. The same tenth of the pairs is held out in every fold and
is never tested, so the search, which runs in the first fold, measures no fold's test rating.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.evaluation.search.coordinate_search import Changes
from recsql.evaluation.search.space import usual_space
from recsql.evaluation.search.trials import Trainer, Trials, held_out_errors
from recsql.fitting.reading import read_training
from recsql.fitting.settings import Settings
from recsql.kernels.arrays import Flags, Triples, joined
from recsql.kernels.sparse import drawn
from recsql.loading import load
from recsql.papers.cmf.design import FOLDS, METHODS, Dataset, Plan
from recsql.runtime.progress import steps
from recsql.runtime.sqlfiles import script
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.training import Training, local_matrices

HELD_OUT_SHARE = 0.1


def measure(folder: Path, dataset: Dataset, sizes: Sequence[int], plan: Plan) -> pl.DataFrame:
    """The test errors of each method, number of factors and fold, with the settings chosen."""
    with duckdb.connect() as con:
        load(con, folder, zero=dataset.zero)
        con.execute(script("queries/papers/catalogued"))
        whole = read_training(con, None, plan.seed)
        by_attributes = Trainer(whole)
        chosen: dict[str, Changes] = {}
        rows = []
        for number, (train, test) in zip(range(plan.folds), folds(whole, dataset), strict=False):
            fold = _Fold(con, train, test, by_attributes)
            for name, method in steps(METHODS.items(), f"fold {number + 1}", len(METHODS)):
                if name not in chosen:
                    chosen[name] = fold.search(method, plan)
                labels = {"method": name, "fold": number + 1, "settings": json.dumps(chosen[name])}
                for size in sizes if method["predictor"] == "cmf" else [None]:
                    options = method | chosen[name] | ({"factors": size} if size else {})
                    rows.append(labels | {"factors": size} | fold.test(Settings.parse(options)))
        return pl.DataFrame(rows).with_columns(ratings=whole.n_ratings)


def folds(whole: Training, dataset: Dataset) -> Iterator[tuple[Training, Triples]]:
    """Each fold's training data and test ratings."""
    parts = [(shard.rows(), shard.columns, shard.values) for shard in whole.by_user.shards()]
    ratings = Triples(*joined(parts))
    by_rating = dataset.dealt == "ratings"
    key = np.arange(whole.n_ratings) if by_rating else getattr(ratings, dataset.dealt)
    fold_of = np.random.default_rng(whole.seed).permutation(int(key.max()) + 1)[key] % FOLDS
    testable = ~drawn(ratings.users, ratings.items, HELD_OUT_SHARE, whole.seed)
    for fold in range(FOLDS):
        training = _where(ratings, fold_of != fold)
        by_user, by_item = local_matrices(training, whole.n_users, whole.n_items)
        test = _where(ratings, (fold_of == fold) & testable)
        yield replace(whole, by_user=by_user, by_item=by_item), test


def _where(ratings: Triples, wanted: Flags) -> Triples:
    return Triples(ratings.users[wanted], ratings.items[wanted], ratings.values[wanted])


class _Fold:
    """Neighbours by attributes serve all folds. Those by ratings come from this fold's alone."""

    def __init__(self, con: Connection, train: Training, test: Triples, shared: Trainer) -> None:
        self._con, self._train, self._test = con, train, test
        self._part = train.hold_out(HELD_OUT_SHARE)
        self._by_attributes, self._by_ratings = shared, Trainer(self._part)

    def search(self, method: Changes, plan: Plan) -> Changes:
        """The best of the usual space, at the default number of factors."""
        base = method | {"seed": plan.seed}
        space = dict(usual_space(Settings.parse(base), self._part))
        space.pop("factors", None)
        tried = Trials(base, self._validate)
        tried.explore(space, plan.trials)
        return tried.ranked()[0].changes

    def test(self, settings: Settings) -> dict[str, Any]:
        first = self._first_round(settings) if settings.fit.predictor == "cmf" else None
        fitted = settings.train(self._train, settings.predictor, first)
        return held_out_errors(self._con, replace(self._train, held_out=self._test), fitted)

    def _validate(self, settings: Settings) -> dict[str, float]:
        return held_out_errors(self._con, self._part, self._first_round(settings))

    def _first_round(self, settings: Settings) -> Fitted:
        by_ratings = getattr(settings.predictor, "coupling", None) == "ratings"
        return (self._by_ratings if by_ratings else self._by_attributes).train(self._part, settings)
