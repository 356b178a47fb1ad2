"""Running the sampler, and turning its average into what SQL serves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from recsql import options as base
from recsql.arrays import Floats, Triples
from recsql.lowrank import balanced
from recsql.predictors.bayes_cmf.average import Average
from recsql.predictors.bayes_cmf.chain import Chain
from recsql.predictors.bayes_cmf.features import likeness_to_unrated
from recsql.predictors.bayes_cmf.levels import Levels
from recsql.predictors.bayes_cmf.population import Draw
from recsql.predictors.fitted import Curve, Fitted, Step
from recsql.progress import steps
from recsql.parallel import row_ranges
from recsql.training import Training

SWEEPS = 120
BURN_IN = 30
SETTLE = 5
BLOCK = 10
MAX_RANK = 64
# The curve's deviation covers the noise, which is about 1, and the doubt about the score.
USUAL_DEVIATION = 1.1
DEVIATION_DOUBT = 0.1


@dataclass(frozen=True)
class Options(base.Options):
    factors: int | None = base.option(
        None, int, "Latent factors. By default 15 to 63, more on denser data.", low=1, high=255
    )
    sweeps: int | None = base.option(
        None, int, "Gibbs sweeps to average. More are slower and better.", low=1, high=100_000
    )


class _State(NamedTuple):
    draws: tuple[Draw, Draw]
    deviation: float


def train(data: Training, options: Options, previous: Fitted | None = None) -> Fitted:
    levels = Levels.of(data.by_user)
    if len(levels.values) < 2:
        biases = (np.zeros(rows, np.float32) for rows in (data.n_users, data.n_items))
        return Fitted(float(levels.values.sum()), *biases)
    # BLAS threads would spin against the kernels', and make rounding depend on their number.
    with threadpool_limits(1):
        return _sample(data, levels, options, previous.state if previous else None)


def _sample(data: Training, levels: Levels, options: Options, state: _State | None) -> Fitted:
    size = state.draws[0].vectors.shape[1] if state else 1 + (options.factors or _factors(data))
    rank = min(2 * size, max(size, MAX_RANK))
    sweeps = options.sweeps or SWEEPS
    if data.held_out is not None:
        sweeps = -(-sweeps // 3)
    chain = Chain(data, levels, size, state.draws if state else None)
    for _ in steps(range(SETTLE if state else BURN_IN), "Burning in"):
        chain.sweep()

    deviation = state.deviation if state else USUAL_DEVIATION
    average, history = None, []
    for start, stop in steps(row_ranges(sweeps, BLOCK), "Sampling"):
        block = Average.of_next(chain, stop - start)
        average = average.merged(block, rank) if average else block
        held_out_rmse = None
        if data.held_out is not None and len(data.held_out.values):
            deviation, held_out_rmse = _calibrate(average, levels, data.held_out)
        curve = levels.curve(average.cuts, deviation)
        train_rmse = _rmse(curve, average.scores(chain.sample), chain.sample.values)
        history.append(Step(chain.sweeps, train_rmse, held_out_rmse))

    assert average is not None
    users, items = chain.sides
    return Fitted(
        *_centred(average, data, rank),
        curve=curve,
        used_attributes=chain.used_attributes,
        steps=history,
        state=_State((users.last_draw(), items.last_draw()), deviation),
    )


def _factors(data: Training) -> int:
    """With the bias, a multiple of the kernel's 16 lanes that grows with the ratings per row."""
    rows = np.count_nonzero(data.by_user.counts) + np.count_nonzero(data.by_item.counts)
    return 16 * int(np.clip(np.ceil(data.n_ratings / rows / 28), 1, 4)) - 1


def _calibrate(average: Average, levels: Levels, held_out: Triples) -> tuple[float, float]:
    """The most probable deviation of the curve given the held-out ratings, and its RMSE."""
    scores = average.scores(held_out)
    doubts = np.linspace(-2, 4, 9)
    deviations = USUAL_DEVIATION * np.exp(DEVIATION_DOUBT * doubts)
    curves = [levels.curve(average.cuts, deviation) for deviation in deviations]
    errors = np.array([_rmse(curve, scores, held_out.values) for curve in curves])
    best = np.argmin(len(scores) * np.log(errors + 1e-12) + doubts**2 / 2)
    return float(deviations[best]), float(errors[best])


def _rmse(curve: Curve, scores: Floats, ratings: Floats) -> float:
    points = np.linspace(curve.start, curve.stop, len(curve.ratings))
    return float(np.sqrt(np.mean((np.interp(scores, points, curve.ratings) - ratings) ** 2)))


def _centred(
    average: Average, data: Training, rank: int
) -> tuple[float, Floats, Floats, Floats, Floats]:
    """The same scores, from parameters that are zero for the likeliest unknown user and item."""
    weights = [likeness_to_unrated(matrix.counts) for matrix in (data.by_user, data.by_item)]
    user_bias, item_bias = (weights[k] @ average.biases[k] for k in (0, 1))
    user, item = (weights[k] @ average.factors[k] for k in (0, 1))
    users, items = average.factors[0] - user, average.factors[1] - item
    return (
        float(user_bias + item_bias + user @ item),
        average.biases[0] - user_bias + users @ item,
        average.biases[1] - item_bias + items @ user,
        *balanced(users, items, rank),
    )
