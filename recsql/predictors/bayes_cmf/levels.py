"""The ordinal likelihood: a rating tells between which two cuts a noisy latent score fell."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, ndtri

from recsql.arrays import Doubles, Floats, Ints, Shard
from recsql.matrix import Matrix
from recsql.predictors.fitted import Curve

MAX_LEVELS = 48
CURVE_POINTS = 65
_FAR = 1e3  # stands for infinity beyond the outer cuts


@dataclass(frozen=True)
class Levels:
    """Level l holds the ratings from `starts[l]`, worth `values[l]`, and ends at `cuts[l]`."""

    starts: Floats
    values: Doubles
    cuts: Doubles

    @classmethod
    def of(cls, matrix: Matrix) -> "Levels":
        """A level per distinct rating, or per quantile where there are too many of those."""
        ratings, counts = (np.concatenate(part) for part in zip(*matrix.map(_tally), strict=True))
        ratings, place = np.unique(ratings, return_inverse=True)
        counts = np.bincount(place, counts)
        below = (np.cumsum(counts) - counts) / counts.sum()
        first = np.arange(len(ratings))
        if len(ratings) > MAX_LEVELS:
            first = np.unique(np.floor(below * MAX_LEVELS), return_index=True)[1]
        values = np.add.reduceat(ratings * counts, first) / np.add.reduceat(counts, first)
        return cls(ratings[first], values, ndtri(below[first[1:]]))

    @property
    def edges(self) -> Doubles:
        return np.concatenate([[-_FAR], self.cuts, [_FAR]])

    def number(self, ratings: Floats) -> Ints:
        return np.searchsorted(self.starts[1:], ratings, side="right").astype(np.int32)

    def refitted(self, levels: Ints, scores: Floats, sharpness: Floats) -> "Levels":
        """The cuts after a scoring step toward their most likely places, given a sample.

        `sharpness` is one over the deviation of each rating's noise.
        """
        edges = self.edges
        low, high = (edges[levels] - scores) * sharpness, (edges[levels + 1] - scores) * sharpness
        weight = sharpness / np.maximum(ndtr(high) - ndtr(low), 1e-9) / np.sqrt(2 * np.pi)
        by_low, by_high = -weight * np.exp(-low * low / 2), weight * np.exp(-high * high / 2)

        def by_level(terms: Doubles) -> Doubles:
            return np.bincount(levels, terms, len(self.values))

        slope = by_level(by_low)[1:] + by_level(by_high)[:-1]
        beside = np.diag(by_level(by_low * by_high), 1)[1:-1, 1:-1]
        information = np.diag(by_level(by_low**2)[1:] + by_level(by_high**2)[:-1] + 1)
        step = np.linalg.solve(information + beside + beside.T, slope)
        return replace(self, cuts=np.sort(self.cuts + step))

    def curve(self, deviation: float) -> Curve:
        """The expected rating at each score: values[0] + Σ gap · Φ((score − cut) / deviation)."""
        reach = np.abs(self.cuts).max(initial=0) + 3 * deviation
        scores = np.linspace(-reach, reach, CURVE_POINTS)
        passed = ndtr((scores[:, None] - self.cuts) / deviation)
        ratings = self.values[0] + passed @ np.diff(self.values)
        return Curve(-float(reach), float(reach), ratings.tolist())


def _tally(shard: Shard) -> tuple[Floats, Ints]:
    return np.unique(shard.values, return_counts=True)
