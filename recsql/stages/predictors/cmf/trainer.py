"""The predictor's two calls: learn beside held-out ratings, then take those ratings in."""

from dataclasses import replace
from typing import NamedTuple

from recsql.runtime.progress import log
from recsql.stages.predictors.cmf.coupling import BothNeighbours, find_neighbours
from recsql.stages.predictors.cmf.descent import SIDES, Descent, Problem
from recsql.stages.predictors.cmf.options import Options
from recsql.stages.predictors.cmf.run import DivergedError, Run
from recsql.stages.predictors.cmf.start import pose
from recsql.stages.predictors.cmf.table import LEARNING_RATE
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.training import Training

HELD_OUT_SHARE = 0.1
HELD_OUT_RANGE = (100, 100_000)
LEAST_LEARNING_RATE = 1e-5


class _State(NamedTuple):
    problem: Problem
    learning_rate: float


def train(data: Training, options: Options, previous: Fitted | None = None) -> Fitted:
    if previous is None:
        neighbours = tuple(find_neighbours(data, options, side) for side in SIDES)
        return train_with_neighbours(data, options, neighbours)
    if previous.user_factors is None:
        log.info("cmf keeps no factors: they did not lower the error on held-out ratings")
        return replace(pose(data, options, (None, None))[1], steps=previous.steps)
    return _descend(data, options, previous)


def train_with_neighbours(data: Training, options: Options, neighbours: BothNeighbours) -> Fitted:
    """Train from nothing, holding ratings out if none are and there are enough."""
    fewest, most = HELD_OUT_RANGE
    if data.held_out is None and data.n_ratings * HELD_OUT_SHARE >= fewest:
        part = data.hold_out(min(HELD_OUT_SHARE, most / data.n_ratings))
        return train(data, options, train_with_neighbours(part, options, neighbours))
    problem, biases = pose(data, options, neighbours)
    state = _State(problem, options.learning_rate or LEARNING_RATE)
    return _descend(data, options, replace(biases, state=state))


def _descend(data: Training, options: Options, start: Fitted) -> Fitted:
    """Run from `start`. An automatic learning rate is lowered until the run does not diverge."""
    problem, rate = start.state
    descent = Descent(data, options, problem)
    while True:
        run = Run(descent, start, rate)
        try:
            if start.user_factors is not None:
                run.refresh()
            elif not run.learn() and not descent.is_coupled:
                return replace(start, steps=run.curve)
            return replace(descent.fitted(), steps=run.curve, state=_State(problem, rate))
        except DivergedError:
            if options.learning_rate is not None or rate < LEAST_LEARNING_RATE:
                raise
            rate /= 3
