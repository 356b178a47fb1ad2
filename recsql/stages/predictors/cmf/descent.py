"""Epochs of stochastic gradient descent over stratified blocks (Gemulla et al., KDD 2011).

The shards cut the users into S groups and the items into S groups. In each of S rounds, every user
group meets a different item group, so no two tasks touch one row and their order cannot matter.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recsql.kernels.arrays import Floats, Longs, Shard, Side
from recsql.kernels.sgd import Rows, column_range, descend, squared_error
from recsql.runtime.threads import row_ranges, thread_map
from recsql.stages.predictors.cmf.coupling import BothNeighbours, Parameters
from recsql.stages.predictors.cmf.options import Options
from recsql.stages.predictors.cmf.table import Table
from recsql.stages.predictors.fitted import Fitted
from recsql.stages.training import Training

SIDES: tuple[Side, Side] = ("user", "item")
FIRST_RANGE = 0.01  # of the random factors
PAIRS_PER_TASK = 25_000


@dataclass(frozen=True)
class Problem:
    """What the objective needs besides ratings and options. Pairs are for users, then items."""

    offset: float
    unit: float  # the standard deviation of the ratings
    bias_penalties: tuple[float, ...]


class Descent:
    """The parameters, in standardised ratings, and the means to improve them."""

    def __init__(
        self, data: Training, options: Options, problem: Problem, both: BothNeighbours
    ) -> None:
        self.data, self.options, self.problem = data, options, problem
        self.users, self.items = self.tables = [
            Table(side, data.matrix(side).counts, options, penalty, neighbours)
            for side, penalty, neighbours in zip(SIDES, problem.bias_penalties, both, strict=True)
        ]
        self.is_coupled = any(table.coupling for table in self.tables)
        self.random = np.random.default_rng(data.seed)
        self._user_groups = _slices(data.by_user.bounds)
        self._item_groups = _slices(data.by_item.bounds)
        self._rounds = [
            data.by_user.transform(
                _block, data.by_user.bounds, self._partners(turn), problem.offset, problem.unit
            )
            for turn in range(len(self._item_groups))
        ]

    def restart(self, start: Fitted, share: float = 1.0) -> None:
        """Take the biases of `start` and a share of its factors, or small random factors."""
        unit = self.problem.unit
        sides = (start.user_factors, start.user_bias), (start.item_factors, start.item_bias)
        for table, (factors, bias) in zip(self.tables, sides, strict=True):
            if factors is None:
                noise = self.random.random((len(bias), self.options.factors), np.float32) - 0.5
                table.assign(noise * FIRST_RANGE * table.rated[:, None], bias / unit)
            else:
                table.assign(factors * (share / unit**0.5), bias / unit)

    def snapshot(self) -> list[Parameters]:
        return [(table.factors.copy(), table.bias.copy()) for table in self.tables]

    def restore(self, snapshot: list[Parameters]) -> None:
        for table, parameters in zip(self.tables, snapshot, strict=True):
            table.assign(*parameters)

    def size(self) -> float:
        """The mean, over ratings, of the squared length of the item's factors."""
        lengths = np.einsum("ij,ij->i", self.items.factors, self.items.factors)
        return float(np.sum(lengths * self.data.by_item.counts) / max(1, self.data.n_ratings))

    def fitted(self) -> Fitted:
        """The model on the ratings' own scale, with unrated rows filled from their neighbours."""
        for table in self.tables:
            table.fill(slice(None))
        unit, width = self.problem.unit, self.options.factors
        return Fitted(
            self.problem.offset,
            self.users.bias * unit,
            self.items.bias * unit,
            self.users.factors[:, :width] * unit**0.5,
            self.items.factors[:, :width] * unit**0.5,
            used_attributes=self.is_coupled,
        )

    def epoch(self, learning_rate: float) -> float:
        """Step once for every rating. Gives the standardised RMSE met along the way."""
        for table in self.tables:
            table.prepare(learning_rate)
        squares = 0.0
        for turn in self.random.permutation(len(self._rounds)):
            blocks = list(zip(self._user_groups, self._partners(turn), strict=True))
            each = [(self.users.rows(users), self.items.rows(items)) for users, items in blocks]
            results = self._rounds[turn].map(_descend, self.random.random(), each=each)
            for (users, items), (block_squares, moved) in zip(blocks, results, strict=True):
                self.users.factors[users], self.users.bias[users] = moved[:2]
                self.items.factors[items], self.items.bias[items] = moved[2:]
                squares += block_squares
        return float(np.sqrt(squares / max(1, self.data.n_ratings)))

    def held_out_rmse(self) -> float | None:
        """The error of the clamped predictions, on the ratings' own scale."""
        held_out = self.data.held_out
        if held_out is None or not len(held_out.values):
            return None
        self.users.fill(held_out.users)
        self.items.fill(held_out.items)
        scale = self.data.scale
        limits = (scale.low, scale.high) if scale else (-np.inf, np.inf)
        shared = (
            *self.users.parameters,
            *self.items.parameters,
            self.problem.offset,
            self.problem.unit,
            *map(float, limits),
        )
        parts = row_ranges(len(held_out.values), PAIRS_PER_TASK)
        calls = [(*(column[start:stop] for column in held_out), *shared) for start, stop in parts]
        return float(np.sqrt(sum(thread_map(squared_error, calls)) / len(held_out.values)))

    def _partners(self, turn: int) -> list[slice]:
        """The item group that each user group meets in a round."""
        return self._item_groups[turn:] + self._item_groups[:turn]


def _slices(bounds: Longs) -> list[slice]:
    return [slice(*ends) for ends in pairwise(bounds.tolist())]


def _block(shard: Shard, bounds: Longs, partners: list[slice], offset: float, unit: float) -> Shard:
    """The shard's standardised ratings of its partner items, numbered from the first of those."""
    items = partners[np.searchsorted(bounds[:-1], shard.first, side="right") - 1]
    indptr, columns, values = column_range(*shard[1:], items.start, items.stop)
    return Shard(shard.first, indptr, columns, (values - offset) / unit)


def _descend(block: Shard, users: Rows, items: Rows, start: float) -> tuple[float, list[Floats]]:
    squares = descend(*block[1:], users, items, start)
    return squares, [users.factors, users.bias, items.factors, items.bias]
