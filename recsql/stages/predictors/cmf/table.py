"""One side's parameters while they are trained, with the penalties and step sizes of each row."""

import numpy as np

from recsql.kernels import sgd
from recsql.kernels.arrays import Flags, Floats, Ints, Longs, Neighbours, Side
from recsql.stages.predictors.cmf.coupling import Coupling, Parameters
from recsql.stages.predictors.cmf.options import Options

LEARNING_RATE = 0.06
# A row with this many ratings steps at about the learning rate. Busier rows take smaller steps.
TYPICAL_RATINGS = 120
STEP_FALL = 0.25
# At this learning rate or above, one epoch takes a bias all the way to its best value.
FULL_BIAS_RATE = 0.04

# Factors are penalised as if their row had this many more ratings, which holds thin rows back.
PRIOR_RATINGS = 200
# Coupling takes over from that prior: this much of it leaves only the least share.
FULL_COUPLING = 5.0
LEAST_PRIOR = 0.2


class Table:
    """Row r adds to the objective

    ½ penalty[r] ‖factors‖² + ½ bias_penalty[r] bias²
    + ½ strength ‖factors − neighbours' mean‖² + ½ bias_strength (bias − neighbours' mean)²
    """

    def __init__(
        self,
        side: Side,
        counts: Longs,
        options: Options,
        bias_prior: float,
        neighbours: Neighbours | None,
    ) -> None:
        self.rated: Flags = counts > 0
        self.factors = sgd.padded_rows(len(counts), options.factors)
        self.bias = np.zeros(len(counts), np.float32)
        self.strength = 0.0 if neighbours is None else options.coupling_of(side)
        self.bias_strength = self.strength * bias_prior / FULL_COUPLING
        self.coupling = None
        self._curvature = np.zeros(len(counts), np.float32)
        prior_share = np.ones(len(counts))
        if neighbours is not None and self.strength:
            self.coupling = Coupling(neighbours, self.rated, options.factors)
            self._curvature = self.coupling.curvature
            prior_share[self.coupling.linked] = max(LEAST_PRIOR, 1 - self.strength / FULL_COUPLING)
        self.penalty = options.regularization * (counts + PRIOR_RATINGS * prior_share)
        self.bias_penalty = bias_prior * prior_share

        self._anchor = sgd.padded_rows(len(counts) if self.coupling else 0, options.factors)
        self._unit_rates = self._rates_for(counts, options.biases)
        self.rates = np.zeros_like(self._unit_rates)

    @property
    def parameters(self) -> Parameters:
        return self.factors, self.bias

    def assign(self, factors: Floats, bias: Floats) -> None:
        self.factors[:, : factors.shape[1]] = factors
        self.bias[:] = bias

    def rows(self, part: slice) -> sgd.Rows:
        return sgd.Rows(self.factors[part], self.bias[part], self.rates[part], self._anchor[part])

    def prepare(self, learning_rate: float) -> None:
        """Set the rates for an epoch, and anchor each row by where its neighbours are now."""
        paces = np.full(self.rates.shape[1], learning_rate, np.float32)
        paces[sgd.BIAS_STEP :] = min(1.0, learning_rate / FULL_BIAS_RATE)
        np.multiply(self._unit_rates, paces, out=self.rates)
        if self.coupling is None:
            return
        # The decay holds curvature · x, which less the anchor is the coupling term's gradient.
        gradient, bias_gradient = self.coupling.gradient(self.parameters)
        np.multiply(self.factors, self._curvature[:, None], out=self._anchor)
        self._anchor -= gradient
        self.rates[:, sgd.BIAS_DRIFT] *= self._curvature * self.bias - bias_gradient

    def fill(self, rows: Ints | slice) -> None:
        """Give those of the rows that have no ratings the mean of their neighbours."""
        if self.coupling is not None:
            wanted = np.zeros_like(self.rated)
            wanted[rows] = True
            self.coupling.fill(self.parameters, wanted & ~self.rated)

    def _rates_for(self, counts: Longs, biases: bool) -> Floats:
        """The rates at a learning rate of 1. Each rating carries its share of the penalties."""
        share = 1 / np.maximum(counts, 1)
        stiffness = self.penalty + self.strength * self._curvature
        step = (share * TYPICAL_RATINGS) ** STEP_FALL
        # However heavy a penalty, a batch at the default rate must not carry a row past zero.
        step /= 1 + LEARNING_RATE * step * stiffness * np.minimum(1, sgd.BATCH * share)
        bias_stiffness = self.bias_penalty + self.bias_strength * self._curvature
        bias_step = biases / (counts + bias_stiffness)

        rates = np.empty((len(counts), 6), np.float32)
        rates[:, sgd.STEP] = step
        rates[:, sgd.DECAY] = -step * share * stiffness
        rates[:, sgd.PULL] = step * share * self.strength
        rates[:, sgd.BIAS_STEP] = bias_step
        rates[:, sgd.BIAS_DECAY] = -bias_step * share * bias_stiffness
        rates[:, sgd.BIAS_DRIFT] = bias_step * share * self.bias_strength
        return rates
