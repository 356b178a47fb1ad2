"""The posterior mean of the scores, kept as biases and one low-rank factor table per side."""

from dataclasses import dataclass

import numpy as np

from recsql.kernels.arrays import Doubles, Floats, Triples
from recsql.sparse.lowrank import balanced
from recsql.stages.predictors.bayes_cmf.chain import Chain


@dataclass(frozen=True)
class Average:
    """The mean over some sweeps. Each pair holds the users' table, then the items'."""

    sweeps: int
    cuts: Doubles
    biases: tuple[Floats, Floats]
    factors: tuple[Floats, Floats]
    offset: float = 0.0

    @classmethod
    def of_next(cls, chain: Chain, sweeps: int) -> Average:
        """Run a few sweeps: few enough that the factors hardly rotate, and can be averaged."""
        cuts = np.zeros_like(chain.cuts)
        totals = [[np.zeros_like(table) for table in side.averaged()] for side in chain.sides]
        for _ in range(sweeps):
            chain.sweep()
            cuts += chain.cuts
            for side, sums in zip(chain.sides, totals, strict=True):
                for total, table in zip(sums, side.averaged(), strict=True):
                    total += table
        users, items = (chain.sides[k].with_unrated(*totals[k]) * (1 / sweeps) for k in (0, 1))
        return cls(sweeps, cuts / sweeps, (users[:, 0], items[:, 0]), (users[:, 1:], items[:, 1:]))

    def merged(self, other: Average, rank: int) -> Average:
        """The mean over the sweeps of both, with the factors cut back to `rank` columns."""
        sweeps = self.sweeps + other.sweeps
        old, new = self.sweeps / sweeps, other.sweeps / sweeps
        user_bias, item_bias = (old * self.biases[k] + new * other.biases[k] for k in (0, 1))
        users, items = (
            np.hstack([old**0.5 * self.factors[k], new**0.5 * other.factors[k]]) for k in (0, 1)
        )
        cuts = old * self.cuts + new * other.cuts
        return Average(sweeps, cuts, (user_bias, item_bias), balanced(users, items, rank))

    def scores(self, pairs: Triples) -> Floats:
        users, items = self.factors[0].take(pairs.users, 0), self.factors[1].take(pairs.items, 0)
        biases = self.biases[0][pairs.users] + self.biases[1][pairs.items]
        return self.offset + biases + np.einsum("ij,ij->i", users, items)
