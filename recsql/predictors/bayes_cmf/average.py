"""The posterior mean of the scores, kept as biases and one low-rank factor table per side."""

from dataclasses import dataclass

import numpy as np

from recsql.arrays import Doubles, Floats, Triples
from recsql.lowrank import balanced
from recsql.predictors.bayes_cmf.chain import Chain


@dataclass(frozen=True)
class Average:
    """The mean over some sweeps. Each pair holds the users' table, then the items'."""

    sweeps: int
    cuts: Doubles
    biases: tuple[Floats, Floats]
    factors: tuple[Floats, Floats]

    @classmethod
    def of_next(cls, chain: Chain, sweeps: int) -> "Average":
        """Run a few sweeps: few enough that the factors hardly rotate, and can be averaged."""
        cuts, totals = np.zeros(1), [[np.float32(0)] * 3] * 2
        for _ in range(sweeps):
            chain.sweep()
            cuts = cuts + chain.cuts
            drawn = [(side.means, side.prior.weights, side.prior.effects) for side in chain.sides]
            totals = [list(map(np.add, *pair)) for pair in zip(totals, drawn, strict=True)]
        users, items = (
            side.with_unrated(*total) / sweeps
            for side, total in zip(chain.sides, totals, strict=True)
        )
        return cls(sweeps, cuts / sweeps, (users[:, 0], items[:, 0]), (users[:, 1:], items[:, 1:]))

    def merged(self, other: "Average", rank: int) -> "Average":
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
        return biases + np.einsum("ij,ij->i", users, items)
