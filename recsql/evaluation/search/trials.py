"""Training one predictor after another on the same ratings, and measuring each in SQL."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from itertools import islice
from time import perf_counter
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.errors import LimitError, ModelError
from recsql.evaluation.search.coordinate_search import Changes, Space, coordinate_search
from recsql.fitting.rounds import Round
from recsql.fitting.settings import FitOptions, Settings
from recsql.fitting.tuning import scored_round
from recsql.kernels.arrays import Neighbours, Side
from recsql.runtime.progress import steps
from recsql.runtime.sqlfiles import script
from recsql.stages.predictors import cmf
from recsql.stages.predictors.cmf.coupling import find_neighbours
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.training import Training
from recsql.store.database import record

METRICS = ("rmse", "mae")


def held_out_errors(con: Connection, data: Training, fitted: Fitted) -> dict[str, float]:
    """The RMSE and MAE of the predictions that SQL would serve for `data.held_out`."""
    with scored_round(con, Round(data, fitted), FitOptions()) as scratch:
        scratch.execute("CREATE TEMP VIEW judged AS SELECT *, false AS recommended FROM scored")
        measures = record(
            scratch, script("queries/evaluation/verdict_metrics"), {"liked_from": None}
        )
    return {name: measures[name] for name in METRICS}


@dataclass
class Trainer:
    """A fit's first round. It keeps cmf's neighbours, which can cost more than its training."""

    neighbours_from: Training
    _found: dict[tuple[Any, ...], Neighbours | None] = field(default_factory=dict)

    def train(self, data: Training, settings: Settings) -> Fitted:
        options = settings.predictor
        if not isinstance(options, cmf.Options):
            return settings.train(data, options, None)
        both = self._neighbours(options, "user"), self._neighbours(options, "item")
        return cmf.train_with_neighbours(data, options, both)

    def _neighbours(self, options: cmf.Options, side: Side) -> Neighbours | None:
        key = side, options.coupling, options.neighbours, options.coupling_of(side) > 0
        if key not in self._found:
            self._found[key] = find_neighbours(self.neighbours_from, options, side)
        return self._found[key]


@dataclass(frozen=True)
class Trial:
    changes: Changes
    settings: Settings
    errors: dict[str, float]  # empty if it failed
    seconds: float
    failure: str | None


@dataclass
class Trials:
    """Trials of changes to the options `base`. Settings that were tried are not trained again."""

    base: Changes
    measure: Callable[[Settings], dict[str, float]]
    metric: str = "rmse"
    done: list[Trial] = field(default_factory=list)

    def run(self, changes: Changes) -> float:
        """The error with these changes: infinite if they diverge or pass a limit."""
        settings = Settings.parse(self.base | changes)
        trial = next((trial for trial in self.done if trial.settings == settings), None)
        if trial is None:
            started, errors, failure = perf_counter(), {}, None
            try:
                errors = self.measure(settings)
            except (ModelError, LimitError) as error:
                failure = str(error)
            trial = Trial(changes, settings, errors, perf_counter() - started, failure)
            self.done.append(trial)
        return self._error(trial)

    def explore(self, space: Space, budget: int) -> None:
        """Walk through the space until there are `budget` trials in all, or nothing is left."""
        start = Settings.parse(self.base)
        points = coordinate_search(space, asdict(start.predictor), self.run, start.fit.seed)
        known = [trial.settings for trial in self.done]
        new = (point for point in points if Settings.parse(self.base | point) not in known)
        left = max(0, min(budget - len(known), math.prod(map(len, space.values()))))
        for changes in steps(islice(new, left), "trials", left):
            self.run(changes)

    def ranked(self) -> list[Trial]:
        """Best first, and the earlier among equals."""
        return sorted(self.done, key=self._error)

    def _error(self, trial: Trial) -> float:
        return trial.errors.get(self.metric, math.inf)
