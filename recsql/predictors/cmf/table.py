"""One side's parameters while they are trained, with the penalties and step sizes of each row."""

import numpy as np

from recsql.arrays import Flags, Floats, Longs, Neighbours
from recsql.kernels import sgd
from recsql.predictors.cmf.coupling import Coupling, Parameters
from recsql.predictors.cmf.options import Options
from recsql.training import Side

LEARNING_RATE = 0.07
# Each row's factors are penalised as if it had this many more ratings, which holds thin rows back.
PRIOR_RATINGS = 200
# A row with this many ratings steps at the learning rate; busier rows take smaller steps.
TYPICAL_RATINGS = 100
STEP_FALL = 0.15
SOFT = 20
ITEM = 0.7
# How far toward its best value a bias goes in one epoch at the default learning rate.
BIAS_PACE = 0.7
BSHARE = 0.5
BALPHA = 1.0
FSHARE = 1.0


class Table:
    def __init__(
        self,
        side: Side,
        counts: Longs,
        options: Options,
        bias_penalty: float,
        neighbours: Neighbours | None,
    ) -> None:
        self.rated: Flags = counts > 0
        self.factors = sgd.padded_rows(len(counts), options.factors)
        self.bias = np.zeros(len(counts), np.float32)
        self.rates = np.zeros((len(counts), 6), np.float32)
        self.anchor = sgd.padded_rows(0 if neighbours is None else len(counts), options.factors)
        self.penalty = options.regularization * (counts + PRIOR_RATINGS)
        self.bias_penalty = np.full(len(counts), bias_penalty)
        self.coupling = None
        self._strength = options.coupling_of(side)
        self._curvature = np.zeros(len(counts), np.float32)
        if neighbours is not None:
            self.coupling = Coupling(neighbours, self.rated, options.factors)
            self._curvature = self._strength * self.coupling.curvature
            self.bias_penalty[self.coupling.linked] *= BSHARE
            self.penalty[self.coupling.linked] -= (
                options.regularization * PRIOR_RATINGS * (1 - FSHARE)
            )

        # Each rating carries an equal share of its row's penalties.
        self._share = share = (1 / np.maximum(counts, 1)).astype(np.float32)
        stiffness = self.penalty + self._curvature
        step = ((counts + SOFT) / (TYPICAL_RATINGS + SOFT)) ** -STEP_FALL * (
            ITEM if side == "item" else 1
        )
        step /= 1 + LEARNING_RATE * step * stiffness * np.minimum(1, sgd.BATCH * share)
        bias_stiffness = self.bias_penalty + self._curvature * BALPHA
        bias_step = options.biases / (counts + bias_stiffness)
        self._unit_rates = np.zeros_like(self.rates)
        self._unit_rates[:, sgd.STEP] = step
        self._unit_rates[:, sgd.DECAY] = -step * stiffness * share
        self._unit_rates[:, sgd.PULL] = step * share
        self._unit_rates[:, sgd.BIAS_STEP] = bias_step
        self._unit_rates[:, sgd.BIAS_DECAY] = -bias_step * bias_stiffness * share

    @property
    def parameters(self) -> Parameters:
        return self.factors, self.bias

    def prepare(self, learning_rate: float) -> None:
        """Set the rates for an epoch, and anchor each row by where its neighbours are now."""
        rates = self.rates
        pace = min(1.0, BIAS_PACE * learning_rate / LEARNING_RATE)
        np.multiply(self._unit_rates, np.float32([learning_rate] * 3 + [pace] * 3), out=rates)
        if self.coupling is None:
            return
        # The decay holds curvature · x. Less the anchor, that is the coupling term's gradient.
        gradient, bias_gradient = self.coupling.gradient(self.parameters)
        np.multiply(self.factors, self._curvature[:, None], out=self.anchor)
        self.anchor -= self._strength * gradient
        bias_anchor = BALPHA * (self._curvature * self.bias - self._strength * bias_gradient)
        rates[:, sgd.BIAS_DRIFT] = rates[:, sgd.BIAS_STEP] * self._share * bias_anchor

    def rows(self, part: slice) -> sgd.Rows:
        return sgd.Rows(self.factors[part], self.bias[part], self.rates[part], self.anchor[part])

    def fill(self, wanted: Flags) -> None:
        """Give the wanted rows that have no ratings the mean of their neighbours."""
        if self.coupling is not None:
            self.coupling.fill(self.parameters, wanted & ~self.rated)

    def assign(self, factors: Floats, bias: Floats) -> None:
        self.factors[:, : factors.shape[1]] = factors
        self.bias[:] = bias
