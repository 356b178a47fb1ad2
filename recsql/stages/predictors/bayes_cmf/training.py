"""Running the sampler, and turning its average into what SQL serves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from recsql.kernels.arrays import Floats, Triples
from recsql.runtime import options as base
from recsql.runtime.progress import steps
from recsql.runtime.threads import row_ranges
from recsql.stages.predictors.bayes_cmf.average import Average
from recsql.stages.predictors.bayes_cmf.chain import Chain, ratings_per_row
from recsql.stages.predictors.bayes_cmf.levels import Levels
from recsql.stages.predictors.bayes_cmf.population import Draw
from recsql.stages.predictors.bayes_cmf.unknown import SPARE_COLUMNS, centred
from recsql.stages.predictors.fitted import Curve, Fitted, Step
from recsql.stages.training import Training

SWEEPS = 100
# Past this work in all, large data gets fewer sweeps: the last ones gain it least and cost it most.
FULL_WORK = 3.5e9
FEWEST_SWEEPS = 40
ROW_WORK = 25  # a row and its prior cost as much as this many ratings
FIRST_ROUND_SHARE = 0.3
BURN_IN = 30
SHORTEST_BURN_IN = 15
SETTLING = 5  # after a warm start, for the prior's weights and the rows that are new
BLOCK = 10
MAX_COLUMNS = 64
# The curve's deviation covers the noise, which is about 1, and the doubt about the score.
USUAL_DEVIATION = 1.1
DEVIATION_DOUBT = 0.1


@dataclass(frozen=True)
class Options(base.Options):
    factors: int | None = base.option(
        None, int, "Latent factors. By default 15 to 63, more on denser data.", low=1, high=255
    )
    sweeps: int | None = base.option(
        None,
        int,
        f"Gibbs sweeps to average. By default {SWEEPS}, down to {FEWEST_SWEEPS} on large data.",
        low=1,
        high=100_000,
    )


class _State(NamedTuple):
    starts: list[Draw]
    size: int
    deviation: float


def train(data: Training, options: Options, previous: Fitted | None = None) -> Fitted:
    levels = Levels.of(data.by_user)
    if len(levels.values) < 2:
        user_bias, item_bias = (np.zeros(n, np.float32) for n in (data.n_users, data.n_items))
        return Fitted(float(levels.values.sum()), user_bias, item_bias)
    # BLAS threads would spin against the kernels', and make rounding depend on their number.
    with threadpool_limits(1):
        return _sample(data, levels, options, previous.state if previous else None)


def _sample(data: Training, levels: Levels, options: Options, state: _State | None) -> Fitted:
    size = state.size if state else 1 + (options.factors or _factors(data))
    rank = min(2 * size, MAX_COLUMNS) - SPARE_COLUMNS
    sweeps = options.sweeps or _sweeps(data, size)
    burn_in = int(np.clip(BURN_IN * sweeps / SWEEPS, SHORTEST_BURN_IN, BURN_IN))
    if data.held_out is not None:
        sweeps = max(1, round(sweeps * FIRST_ROUND_SHARE))
    held_out = data.held_out if data.held_out is not None and len(data.held_out.values) else None
    deviation = state.deviation if state else USUAL_DEVIATION

    chain = Chain(data, levels, size, state.starts if state else None)
    for _ in steps(range(SETTLING if state else burn_in), "Burning in"):
        chain.sweep()

    def step(average: Average, curve: Curve) -> Step:
        train_rmse = _rmse(curve, average.scores(chain.sample), chain.sample.values)
        held_out_rmse = (
            _rmse(curve, average.scores(held_out), held_out.values) if held_out else None
        )
        return Step(chain.sweeps, train_rmse, held_out_rmse)

    history = []
    average = Average.of_next(chain, min(BLOCK, sweeps))
    for start, stop in steps(row_ranges(sweeps, BLOCK)[1:], "Sampling"):
        history.append(step(average, levels.curve(average.cuts, deviation)))
        average = average.merged(Average.of_next(chain, stop - start), rank)

    average = centred(average, data, rank + SPARE_COLUMNS)
    if held_out:
        deviation = _likeliest_deviation(average, levels, held_out)
    curve = levels.curve(average.cuts, deviation)
    return Fitted(
        average.offset,
        *average.biases,
        *average.factors,
        curve=curve,
        used_attributes=chain.used_attributes,
        steps=[*history, step(average, curve)],
        state=_State([side.last_draw() for side in chain.sides], size, deviation),
    )


def _factors(data: Training) -> int:
    """With the bias, a multiple of the kernel's 16 lanes that grows with the ratings per row."""
    return 16 * int(np.clip(np.ceil(ratings_per_row(data) / 32), 1, 4)) - 1


def _sweeps(data: Training, size: int) -> int:
    work = size * data.n_ratings * (1 + ROW_WORK / ratings_per_row(data))
    return int(np.clip(BLOCK * round(FULL_WORK / work / BLOCK), FEWEST_SWEEPS, SWEEPS))


def _likeliest_deviation(average: Average, levels: Levels, held_out: Triples) -> float:
    """Under a log-normal prior, so that a few held-out ratings hardly move it."""
    scores = average.scores(held_out)
    doubts = np.linspace(-2, 4, 13)
    deviations = USUAL_DEVIATION * np.exp(DEVIATION_DOUBT * doubts)
    curves = [levels.curve(average.cuts, deviation) for deviation in deviations]
    errors = np.array([_rmse(curve, scores, held_out.values) for curve in curves])
    return float(deviations[np.argmin(len(scores) * np.log(errors + 1e-12) + doubts**2 / 2)])


def _rmse(curve: Curve, scores: Floats, ratings: Floats) -> float:
    points = np.linspace(curve.start, curve.stop, len(curve.ratings))
    return float(np.sqrt(np.mean((np.interp(scores, points, curve.ratings) - ratings) ** 2)))
