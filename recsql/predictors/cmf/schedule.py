"""How long to descend, and with what steps."""

from typing import NamedTuple

import numpy as np

from recsql.arrays import Neighbours
from recsql.errors import ModelError
from recsql.predictors.cmf.coupling import Parameters, find_neighbours
from recsql.predictors.cmf.descent import SIDES, Descent, Problem
from recsql.predictors.cmf.options import Options
from recsql.predictors.cmf.start import pose
from recsql.predictors.cmf.table import LEARNING_RATE
from recsql.predictors.fitted import Fitted, Step
from recsql.progress import steps
from recsql.training import Training

FIRST_SPREAD = 0.01
COOLING = (0.5, 0.25, 0.1)
REFRESH = (0.7, 0.5, 0.3, 0.1)
SHRINK = 0.9
TOLERANCE = 5e-4
EMERGED = 0.005
PATIENCE = 10
PATIENCE_RATINGS = 300_000
BLIND_EPOCHS = 15
FEWEST_TO_HOLD_OUT = 1000
DIVERGED_RMSE = 1.5


class _State(NamedTuple):
    problem: Problem
    learning_rate: float


def train(data: Training, options: Options, previous: Fitted | None = None) -> Fitted:
    if previous is not None:
        problem, rate = previous.state
        return _Run(Descent(data, options, problem), previous, rate).refresh()
    neighbours = tuple(find_neighbours(data, options, side) for side in SIDES)
    return train_with_neighbours(data, options, neighbours)


def train_with_neighbours(
    data: Training, options: Options, neighbours: tuple[Neighbours | None, ...]
) -> Fitted:
    problem, start = pose(data, options, neighbours)
    return _Run(
        Descent(data, options, problem), start, options.learning_rate or LEARNING_RATE
    ).search()


class _Run:
    def __init__(self, descent: Descent, start: Fitted, rate: float) -> None:
        self.descent, self.rate = descent, rate
        self.curve = list(start.steps)
        unit, width = descent.problem.unit, descent.options.factors
        sides = (start.user_factors, start.user_bias), (start.item_factors, start.item_bias)
        for table, (factors, bias) in zip(descent.tables, sides, strict=True):
            if factors is None:
                noise = descent.random.random((len(bias), width), np.float32) - 0.5
                table.assign(noise * (FIRST_SPREAD * 3.46) * table.rated[:, None], bias / unit)
            else:
                table.assign(factors * (SHRINK / unit**0.5), bias / unit)

    def search(self) -> Fitted:
        d = self.descent
        first = best = d.rmse(d.data.held_out)
        kept = self._copy()
        waited = 0
        for _ in steps(range(d.options.epochs), "cmf"):
            error = self._epoch(1.0)
            waited = 0 if error < best * (1 - TOLERANCE) else waited + 1
            if error < best:
                best, kept = error, self._copy()
            patience = (
                min(PATIENCE, PATIENCE_RATINGS / d.data.n_ratings)
                if best < first * (1 - EMERGED)
                else PATIENCE
            )
            if waited and waited >= patience:
                break
        for table, k in zip(d.tables, kept):
            table.assign(*k)
        for pace in COOLING:
            self._epoch(pace)
        return self._fitted()

    def refresh(self) -> Fitted:
        for pace in REFRESH:
            self._epoch(pace)
        return self._fitted()

    def _copy(self) -> list[Parameters]:
        return [(table.factors.copy(), table.bias.copy()) for table in self.descent.tables]

    def _epoch(self, pace: float):
        d = self.descent
        error = d.epoch(self.rate * pace)
        if not error < DIVERGED_RMSE:
            raise ModelError(f"cmf diverged with learning_rate {self.rate:g}: lower it")
        held = d.rmse(d.data.held_out) if d.data.held_out else None
        self.curve.append(Step(len(self.curve) + 1, error * d.problem.unit, held))
        return held

    def _fitted(self) -> Fitted:
        d = self.descent
        for table in d.tables:
            table.fill(~table.rated)
        unit, width = d.problem.unit, d.options.factors
        return Fitted(
            d.problem.offset,
            d.users.bias * unit,
            d.items.bias * unit,
            d.users.factors[:, :width] * unit**0.5,
            d.items.factors[:, :width] * unit**0.5,
            used_attributes=d.options.coupling != "ratings" and any(t.coupling for t in d.tables),
            steps=self.curve,
            state=_State(d.problem, self.rate),
        )
