"""What is known of a user or item apart from the values of its ratings."""

from typing import NamedTuple

import numpy as np

from recsql.arrays import Doubles, Floats, Longs
from recsql.lowrank import pattern_svd
from recsql.training import Side, Training

PATTERN_DIMENSIONS = 32
NEWCOMER_SHARE = 0.1


class Features(NamedTuple):
    """`rated` has a row for each user or item with ratings; `unknown` stands for any other."""

    rated: Floats
    unknown: Floats


def describe(data: Training, side: Side) -> Features:
    own, other = data.matrix(side), data.matrix("item" if side == "user" else "user")
    rated = np.flatnonzero(own.counts)
    counts = own.counts[rated]
    weights = np.maximum(own.counts, 1).astype(np.float32) ** -0.5
    ones = np.ones(other.n_rows, np.float32)
    pattern = pattern_svd(own, other, weights, ones, PATTERN_DIMENSIONS, data.seed)[rated]
    blocks = [np.ones((len(rated), 1)), _standard(np.log(counts)[:, None]), _standard(pattern)]
    table = np.hstack(blocks, dtype=np.float32)
    return Features(table, (_likeness_to_unrated(counts) @ table).astype(np.float32))


def _likeness_to_unrated(counts: Longs) -> Doubles:
    """How much each rated row says about the rows that the next ratings will bring in.

    Those are of two kinds: the long tail, which by Good and Turing's estimate draws as many
    ratings as the rows rated once did, and newcomers, which resemble any rating's row.
    """
    weights = (counts == 1) + NEWCOMER_SHARE * counts
    return weights / weights.sum()


def _standard(block: Floats) -> Floats:
    """Centred, with rows of mean square length 1."""
    centred = block - block.mean(axis=0)
    return centred / (np.sqrt(np.sum(centred**2) / len(block)) + 1e-3)
