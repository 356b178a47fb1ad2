"""Epochs of stochastic gradient descent over stratified blocks (Gemulla et al., KDD 2011).

The shards cut the users into S groups and the items into S groups. In each of S rounds, every user
group meets a different item group, so no two tasks touch one row and their order cannot matter.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recsql.arrays import Floats, Longs, Neighbours, Shard, Triples
from recsql.kernels.sgd import Rows, column_range, descend, dots
from recsql.predictors.cmf.options import Options
from recsql.predictors.cmf.table import Table
from recsql.training import Side, Training

SIDES: tuple[Side, Side] = ("user", "item")


@dataclass(frozen=True)
class Problem:
    """What the objective needs besides ratings and options. Pairs are for users, then items."""

    offset: float
    unit: float  # the standard deviation of the ratings
    bias_penalties: tuple[float, ...]
    neighbours: tuple[Neighbours | None, ...]


class Descent:
    """The parameters, in standardised ratings, and the means to improve them."""

    def __init__(self, data: Training, options: Options, problem: Problem) -> None:
        self.data, self.options, self.problem = data, options, problem
        self.users, self.items = self.tables = [
            Table(side, data.matrix(side).counts, options, penalty, neighbours)
            for side, penalty, neighbours in zip(
                SIDES, problem.bias_penalties, problem.neighbours, strict=True
            )
        ]
        self.random = np.random.default_rng(data.seed)
        self._user_groups = _slices(data.by_user.bounds)
        self._item_groups = _slices(data.by_item.bounds)
        self._rounds = [
            data.by_user.transform(
                _block, data.by_user.bounds, self._partners(turn), problem.offset, problem.unit
            )
            for turn in range(len(self._item_groups))
        ]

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

    def rmse(self, ratings: Triples) -> float:
        """The error of the clamped predictions, on the ratings' own scale."""
        for table, rows in zip(self.tables, ratings[:2], strict=True):
            if table.coupling is not None:
                wanted = np.zeros(len(table.bias), np.bool_)
                wanted[rows] = True
                table.fill(wanted)
        estimates = dots(ratings.users, ratings.items, self.users.factors, self.items.factors)
        estimates += self.users.bias.take(ratings.users) + self.items.bias.take(ratings.items)
        estimates = self.problem.offset + self.problem.unit * estimates
        if scale := self.data.scale:
            estimates = estimates.clip(scale.low, scale.high)
        return float(np.sqrt(np.mean((estimates - ratings.values) ** 2)))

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
