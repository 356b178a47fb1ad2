"""Running the chain, and compressing its posterior mean to one table per side."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from recsql import options as base
from recsql.lowrank import balance
from recsql.predictors.bayes_cmf.chain import Chain
from recsql.predictors.fitted import Fitted
from recsql.training import Training


@dataclass(frozen=True)
class Options(base.Options):
    factors: int | None = base.option(None, int, "Latent factors.", low=1, high=255)
    sweeps: int | None = base.option(None, int, "Gibbs sweeps.", low=1, high=100_000)


def train(data: Training, options: Options, previous: Fitted | None = None) -> Fitted:
    size = ((options.factors or 31) // 16 + 1) * 16
    random = np.random.default_rng(data.seed)
    start = [0.1 * random.standard_normal((n, size), "f4") for n in (data.n_users, data.n_items)]
    with threadpool_limits(1):
        chain = Chain(data, *start)
        sides = (chain.users, chain.items)
        blocks = max(1, (options.sweeps or 100) // 10)
        biases = [np.zeros(len(table), "f4") for table in start]
        factors = [np.zeros((len(table), 0), "f4") for table in start]
        offset = 0.0
        for block in range(-2, blocks):
            sums = [np.zeros_like(table) for table in start]
            defaults = np.zeros((2, size), "f4")
            for _ in range(10):
                chain.sweep()
                for side, total, default in zip(sides, sums, defaults, strict=True):
                    unknown = side.features.unknown @ side.prior.weights
                    default += unknown / 10
                    total[side.rated] += (side.means - unknown) / 10
            chain.refit_cuts()
            if block >= 0:
                offset += float(defaults[:, 0].sum() + defaults[0, 1:] @ defaults[1, 1:]) / blocks
                for k in (0, 1):
                    biases[k] += (sums[k][:, 0] + sums[k][:, 1:] @ defaults[1 - k, 1:]) / blocks
                    factors[k] = np.hstack([factors[k], sums[k][:, 1:] / blocks**0.5])
                factors = [f @ m for f, m in zip(factors, balance(*factors, 64), strict=True)]
    curve = chain.levels.curve((1.15 / chain.precision) ** 0.5)
    return Fitted(offset, biases[0], biases[1], factors[0], factors[1], curve=curve)
