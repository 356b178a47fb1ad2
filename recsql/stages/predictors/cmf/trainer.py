"""The UDF's driver: learn beside held-out ratings, then take those ratings in."""

from dataclasses import replace
from typing import NamedTuple

from recsql.runtime.progress import log
from recsql.stages.predictors.cmf.coupling import BothNeighbours
from recsql.stages.predictors.cmf.descent import Descent, Problem
from recsql.stages.predictors.cmf.options import Options
from recsql.stages.predictors.cmf.run import DivergedError, Run
from recsql.stages.predictors.cmf.start import pose
from recsql.stages.predictors.cmf.table import LEARNING_RATE
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.training import Training

HELD_OUT_SHARE = 0.1
HELD_OUT_RANGE = (100, 100_000)
LEAST_LEARNING_RATE = 1e-5


class State(NamedTuple):
    problem: Problem
    learning_rate: float


def train_round(
    data: Training, options: Options, neighbours: BothNeighbours, start: Fitted | None
) -> Fitted:
    """Go on from `start`, or train from nothing: holding ratings out if none are, given enough."""
    fewest, most = HELD_OUT_RANGE
    if start is None and data.held_out is None and data.n_ratings * HELD_OUT_SHARE >= fewest:
        part = data.hold_out(min(HELD_OUT_SHARE, most / data.n_ratings))
        start = train_round(part, options, neighbours, None)
    if start is not None and start.user_factors is not None:
        return _descend(data, options, neighbours, start)
    problem, biases = pose(data, options)
    biases = replace(biases, state=State(problem, options.learning_rate or LEARNING_RATE))
    if start is None:
        return _descend(data, options, neighbours, biases)
    log.info("cmf keeps no factors: they did not lower the error on held-out ratings")
    return replace(biases, steps=start.steps)


def _descend(data: Training, options: Options, neighbours: BothNeighbours, start: Fitted) -> Fitted:
    """Run from `start`. An automatic learning rate is lowered until the run does not diverge."""
    problem, rate = start.state
    descent = Descent(data, options, problem, neighbours)
    while True:
        run = Run(descent, start, rate)
        try:
            if start.user_factors is not None:
                run.refresh()
            elif not run.learn() and not descent.is_coupled:
                return replace(start, steps=run.curve)
            return replace(descent.fitted(), steps=run.curve, state=State(problem, rate))
        except DivergedError:
            if options.learning_rate is not None or rate < LEAST_LEARNING_RATE:
                raise
            rate /= 3
