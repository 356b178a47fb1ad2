"""The ordinal likelihood: a rating tells between which two cuts a noisy latent score fell."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from recsql.arrays import Doubles, Floats, Longs, Shard
from recsql.matrix import Matrix
from recsql.predictors.fitted import Curve

MAX_LEVELS = 48
CURVE_POINTS = 65


@dataclass(frozen=True)
class Levels:
    """Level l holds the ratings from `starts[l]` up: `shares[l]` of all, with mean `values[l]`."""

    starts: Floats
    values: Doubles
    shares: Doubles

    @classmethod
    def of(cls, matrix: Matrix) -> "Levels":
        """A level per distinct rating. Too many are pooled into narrow levels of few ratings."""
        ratings, counts = (np.concatenate(part) for part in zip(*matrix.map(_tally), strict=True))
        ratings, place = np.unique(ratings, return_inverse=True)
        shares = np.bincount(place, counts) / counts.sum()
        first = np.arange(len(ratings))
        if len(ratings) > MAX_LEVELS:
            way = (np.cumsum(shares) - shares + (ratings - ratings[0]) / np.ptp(ratings)) / 2
            first = np.unique(np.floor(way * MAX_LEVELS), return_index=True)[1]
        pooled = np.add.reduceat(shares, first)
        return cls(ratings[first], np.add.reduceat(ratings * shares, first) / pooled, pooled)

    def number(self, ratings: Floats) -> Longs:
        return np.searchsorted(self.starts[1:], ratings, side="right")

    def shares_below(self, sample: Floats) -> Doubles:
        """The share of a sample below each cut. A level that it missed still gets a little."""
        counts = np.bincount(self.number(sample), minlength=len(self.starts)) + self.shares
        return np.cumsum(counts)[:-1] / counts.sum()

    def curve(self, cuts: Doubles, deviation: float) -> Curve:
        """The expected rating at each score: values[0] + Σ gap · Φ((score − cut) / deviation)."""
        start, stop = float(cuts[0] - 3 * deviation), float(cuts[-1] + 3 * deviation)
        passed = ndtr((np.linspace(start, stop, CURVE_POINTS)[:, None] - cuts) / deviation)
        return Curve(start, stop, (self.values[0] + passed @ np.diff(self.values)).tolist())


def _tally(shard: Shard) -> tuple[Floats, Longs]:
    return np.unique(shard.values, return_counts=True)
