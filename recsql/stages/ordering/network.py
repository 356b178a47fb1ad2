"""A small network that scores candidates, trained by a softmax over each list."""

from typing import NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Floats, Longs
from recsql.runtime.progress import steps

HIDDEN_UNITS = 30
LISTS_PER_STEP = 64
PASSES, FEWEST_STEPS = 6, 60
MOST_STEPS_FOR_FEW = 400  # few lists get many passes, since a step can move a weight but little
LEARNING_RATE = 0.01
PRIOR_LISTS = 20  # the usual weights count as this many lists' worth of evidence
LEAST_SPREAD = 0.2  # a feature that is nearly always 0 must not be blown up
# A softmax is blind to a list's level. This pull makes exp(logit) the chance of a pick, so that
# scores can be compared between users.
LEVEL_PULL = 0.05


class Network(NamedTuple):
    """logit = output · max(0, hidden · x), where x is the features and then a 1.

    The first two units are one linear term and its negative, which together pass it unchanged.
    """

    hidden: Doubles
    output: Doubles

    @property
    def linear(self) -> Doubles:
        return self.hidden[0, :-1]


class Examples(NamedTuple):
    """Lists of rows, end to end."""

    sizes: Longs
    levels: Floats  # for each list, the log of its number of hits, or NaN to leave its level free
    features: Floats
    wanted: Floats  # adds up to 1 in each list
    stands_for: Floats  # the log of how many candidates a sampled row stands for


def train(examples: Examples, usual: Doubles, seed: int, units: int = HIDDEN_UNITS) -> Network:
    """Adam on the cross-entropy, from the `usual` weights, which few lists can move but little."""
    n_lists, width = len(examples.sizes), len(usual)
    if n_lists == 0:
        return _network(np.append(usual, -5)[None], np.zeros(0))
    centre = examples.features.mean(axis=0, dtype=np.float64).astype(np.float32)
    inputs = np.ones((len(examples.features), width + 1), np.float32)
    np.subtract(examples.features, centre, out=inputs[:, :-1])
    spread = np.sqrt(np.einsum("ij,ij->j", inputs, inputs)[:-1] / len(inputs))
    varies, spread = spread > 1e-4, np.maximum(spread, LEAST_SPREAD)
    inputs[:, :-1] /= spread

    # A column for the linear term and one for each unit. The last rows are biases and outputs.
    random = np.random.default_rng(seed)
    prior = np.zeros((width + 2, 1 + units), np.float32)
    prior[:width, 0], prior[-1, 0] = usual * spread, 1
    pull = np.full(prior.shape, PRIOR_LISTS / n_lists, np.float32)
    prior[width, 0], pull[width, 0] = -6, 0
    weights = prior.copy()
    weights[:width, 1:] = random.normal(0, width**-0.5, (width, units)) * varies[:, None]
    weights[-1, 1:] = random.normal(0, 0.1, units)

    offsets = np.concatenate([[0], np.cumsum(examples.sizes)])
    firsts = np.arange(0, n_lists, LISTS_PER_STEP)
    n_steps = max(PASSES * len(firsts), min(FEWEST_STEPS + n_lists // 2, MOST_STEPS_FOR_FEW))
    visits = np.concatenate([random.permutation(firsts) for _ in range(-(-n_steps // len(firsts)))])
    mean, square = np.zeros((2, *weights.shape), np.float32)
    for step, first in enumerate(steps(visits[:n_steps], "order")):
        lists = slice(first, min(first + LISTS_PER_STEP, n_lists))
        rows = slice(offsets[lists.start], offsets[lists.stop])
        batch = Examples(
            examples.sizes[lists],
            examples.levels[lists],
            inputs[rows],
            examples.wanted[rows],
            examples.stands_for[rows],
        )
        gradient = _gradient(weights, batch) * (len(firsts) / n_lists) + pull * (weights - prior)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        rate = LEARNING_RATE * (1 - step / n_steps) * (1 - 0.99 ** (step + 1)) ** 0.5
        weights -= rate / (1 - 0.9 ** (step + 1)) * mean / (np.sqrt(square) + 1e-6)

    raw = weights[:width].T.astype(np.float64) / spread
    return _network(np.column_stack([raw, weights[width] - raw @ centre]), weights[-1, 1:])


def _gradient(weights: Floats, batch: Examples) -> Floats:
    sizes, starts = batch.sizes, np.cumsum(batch.sizes) - batch.sizes
    layer = batch.features @ weights[:-1]
    least = np.zeros(layer.shape[1], np.float32)
    least[0] = -np.inf
    np.maximum(layer, least, out=layer)
    logits = layer @ weights[-1] + batch.stands_for
    peaks = np.maximum.reduceat(logits, starts)
    chances = np.exp(logits - np.repeat(peaks, sizes))
    totals = np.add.reduceat(chances, starts)
    too_high = np.clip(np.nan_to_num(peaks + np.log(totals) - batch.levels), -5, 5)
    errors = chances * np.repeat((1 + LEVEL_PULL * too_high) / totals, sizes) - batch.wanted
    errors = errors.astype(np.float32)
    active = (layer != 0) * errors[:, None]
    gradient = np.vstack([batch.features.T @ active * weights[-1], errors @ layer])
    gradient[-1, 0] = 0
    return gradient


def _network(table: Doubles, output: Doubles | Floats) -> Network:
    return Network(
        np.vstack([table[0], -table[0], table[1:]]), np.concatenate([[1.0, -1.0], output])
    )
