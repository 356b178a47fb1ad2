"""The ordinal likelihood: a rating tells between which two cuts a noisy latent score fell."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from recsql.kernels.arrays import Doubles, Floats, Longs, Shard, joined
from recsql.sparse.matrix import Matrix
from recsql.stages.predictors.fitted import Curve

MAX_LEVELS = 48
CURVE_POINTS = 65
_FAR = 1e3  # stands for infinity beyond the outer cuts


@dataclass(frozen=True)
class Levels:
    """Level l holds the ratings from `starts[l]` up: `shares[l]` of all, with mean `values[l]`."""

    starts: Floats
    values: Doubles
    shares: Doubles

    @classmethod
    def of(cls, matrix: Matrix) -> Levels:
        """A level per distinct rating. Too many are pooled into narrow levels of few ratings."""
        ratings, counts = joined(matrix.map(_tally))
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

    def first_cuts(self, scores: Floats) -> Doubles:
        """The cuts that would give each level its share, were the scores normal."""
        return scores.mean() + np.sqrt(1 + scores.var()) * ndtri(np.cumsum(self.shares)[:-1])

    def curve(self, cuts: Doubles, deviation: float) -> Curve:
        """The expected rating at each score: values[0] + Σ gap · Φ((score − cut) / deviation)."""
        start, stop = float(cuts[0] - 3 * deviation), float(cuts[-1] + 3 * deviation)
        passed = ndtr((np.linspace(start, stop, CURVE_POINTS)[:, None] - cuts) / deviation)
        return Curve(start, stop, (self.values[0] + passed @ np.diff(self.values)).tolist())


def edges(cuts: Doubles) -> Doubles:
    return np.concatenate([[-_FAR], cuts, [_FAR]])


def improved_cuts(cuts: Doubles, levels: Longs, scores: Floats, scales: Floats) -> Doubles:
    """A scoring step toward the likeliest cuts for ratings whose noise has deviation 1 / scale.

    P(level l) = Φ(scale · (cut l − score)) − Φ(scale · (cut l−1 − score))
    """
    # One imagined rating per level keeps open the levels that the sample missed.
    count = len(cuts) + 1
    levels = np.append(levels, np.arange(count))
    scales = np.append(scales, np.full(count, (1 + scores.var()) ** -0.5))
    scores = np.append(scores, np.full(count, scores.mean()))

    low, high = ((edges(cuts)[levels + side] - scores) * scales for side in (0, 1))
    weight = scales / np.sqrt(2 * np.pi) / np.maximum(ndtr(high) - ndtr(low), 1e-9)
    by_low, by_high = -weight * np.exp(-low * low / 2), weight * np.exp(-high * high / 2)
    slope = np.bincount(levels, by_low)[1:] + np.bincount(levels, by_high)[:-1]
    own = np.bincount(levels, by_low**2)[1:] + np.bincount(levels, by_high**2)[:-1] + 1
    beside = np.diag(np.bincount(levels, by_low * by_high)[1:-1], 1)
    step = np.linalg.solve(np.diag(own) + beside + beside.T, slope)
    narrowing = np.max(-np.diff(step) / np.diff(cuts), initial=0)
    return cuts + step / max(1, 2 * narrowing)  # no level loses more than half its width


def _tally(shard: Shard) -> tuple[Floats, Longs]:
    return np.unique(shard.values, return_counts=True)
