"""Placing every user in a space where users of like taste are close.

A view of the ratings is a graph from users to features. The UDF embeds a sample of its users;
every user is then placed by the features that they are linked to (the Nyström extension).
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Floats, Longs, Shard
from recsql.kernels.product import multiply
from recsql.sparse.correlations import sql_between
from recsql.sparse.matrix import Matrix, transpose
from recsql.sparse.rows import drawn_rows, gather
from recsql.udfs import spectral

DIMENSIONS = 24
NOISE_MARGIN = 1.05
# The weight of a dimension that looks like noise: it counts only where nothing else does.
FAINT = 0.02
# Picks are nested unless this share of light users' picks is rarer among busy users.
UNSHARED_PICKS = 0.2
ACTIVITY_TERMS = 5
LANDMARKS = 250
PEARSON_SAMPLE = 2000


class View(NamedTuple):
    points: Doubles  # a row per user
    excess: Doubles  # each dimension's variance over the most that noise would give, or 1

    @property
    def signals(self) -> int:
        return int(np.count_nonzero(self.excess > 1))


class _Activity(NamedTuple):
    """A polynomial in the log of a user's count, flat outside the sample's range."""

    low: float
    high: float
    centre: float
    n_terms: int

    def terms(self, counts: Longs) -> Doubles:
        return np.vander(np.log(counts).clip(self.low, self.high) - self.centre, self.n_terms)


class Space(NamedTuple):
    """How to place any user in a view: their mean over their items' axes, less what their activity
    alone would give, turned and stretched."""

    axes: Floats
    activity: _Activity
    expected: Doubles  # each term's part in the means
    turn: Doubles
    excess: Doubles

    def view(self, matrix: Matrix) -> View:
        if not len(self.excess):
            return View(np.zeros((matrix.n_rows, 0)), self.excess)
        counts = np.maximum(matrix.counts, 1)
        means = np.concatenate(matrix.map(_project, self.axes)) / counts[:, None]
        return View((means - self.activity.terms(counts) @ self.expected) @ self.turn, self.excess)


def taste_spaces(residuals: Matrix, most_ratings: int, seed: int) -> tuple[Space, Space]:
    """For what users pick, and for how they rate net of biases."""
    counts = residuals.counts
    users = drawn_rows(counts, seed)
    users = np.sort(users[: np.searchsorted(np.cumsum(counts[users]), most_ratings) + 1])
    sample = gather(residuals, users)
    # Busy users run out of popular items, and that is not a taste.
    terms = ACTIVITY_TERMS if _is_nested(sample, residuals.n_columns) else 1
    picks = _space(_picks(sample), residuals.n_columns, terms, seed)
    return picks, _space(sample, residuals.n_columns, 1, seed)


def taste_views(spaces: tuple[Space, Space], residuals: Matrix) -> tuple[View, View]:
    return spaces[0].view(residuals.transform(_picks)), spaces[1].view(residuals)


def pearson_embedding(by_user: Matrix, dimensions: int, seed: int) -> Doubles:
    """Users by their plain Pearson correlation with the busiest users, as unit vectors."""
    users = drawn_rows(by_user.counts, seed)[:PEARSON_SAMPLE]
    busiest = users[np.argsort(-by_user.counts[users], kind="stable")[:LANDMARKS]]
    edges = partial(sql_between, others=gather(by_user, busiest), n_columns=by_user.n_columns)
    axes = _feature_axes(edges(gather(by_user, users)), len(busiest), dimensions, seed)[0]
    points = np.concatenate(by_user.map(_project, axes, edges)).astype(np.float64)
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return points / np.where(lengths > 0, lengths, 1)


def _is_nested(sample: Shard, n_items: int) -> bool:
    """Whether busy users pick what light users pick and more, rather than other items."""
    counts = np.diff(sample.indptr)
    busy = counts > counts.mean()
    if not busy.any():
        return False
    light_rate, busy_rate = (
        np.bincount(sample.columns[np.repeat(half, counts)], minlength=n_items) / half.sum()
        for half in (~busy, busy)
    )
    return bool(np.maximum(light_rate - busy_rate, 0).sum() < UNSHARED_PICKS * light_rate.sum())


def _space(sample: Shard, n_items: int, terms: int, seed: int) -> Space:
    """Each dimension is scaled by how far it exceeds noise. One term of activity only centres."""
    counts = np.diff(sample.indptr)
    logs = np.log(counts)
    activity = _Activity(logs.min(), logs.max(), logs.mean(), terms)
    if not sample.values.any():
        nothing = np.zeros(0)
        return Space(np.zeros(0, np.float32), activity, nothing, nothing, nothing)
    axes, row_scale, graph = _feature_axes(sample, n_items, DIMENSIONS, seed)
    edge = NOISE_MARGIN * _noise_edge(graph)
    weights = (row_scale * counts)[:, None]
    weighted = _project(sample, axes) / counts[:, None] * weights
    design = activity.terms(counts) * weights
    expected = np.linalg.lstsq(design, weighted)[0]
    weighted -= design @ expected
    squares, turn = np.linalg.eigh(weighted.T @ weighted)
    excess = np.maximum(squares / edge**2, 1)
    # The root keeps the split between large groups from drowning the splits between small ones.
    spread = np.maximum((excess - 1) ** 0.25, FAINT)
    unit = np.linalg.norm(weights) / (edge * np.sqrt(excess))
    return Space(axes, activity, expected, turn * spread * unit, excess)


def _feature_axes(
    sample: Shard, n_features: int, dimensions: int, seed: int
) -> tuple[Floats, Floats, Shard]:
    """The features' coordinates, the rows' scales, and the graph as the UDF normalised it."""
    coordinates = spectral.embed(sample, dimensions, seed)
    rows = sample.rows()
    row_scale = spectral.degree_scale(rows, sample.values, sample.n_rows)
    feature_scale = spectral.degree_scale(sample.columns, sample.values, n_features)
    graph = sample._replace(values=sample.values * row_scale[rows] * feature_scale[sample.columns])
    axes = multiply(*transpose([graph], n_features)[1:], coordinates)
    squares = np.sum(coordinates**2, axis=0)
    real = squares > 1e-8 * squares.max()
    axes *= np.divide(1, squares, where=real, out=np.zeros_like(squares))
    return axes * feature_scale[:, None], row_scale, graph


def _noise_edge(graph: Shard) -> float:
    """The largest singular value if the signs were random: a row's length plus a column's."""
    squares = graph.values.astype(np.float64) ** 2
    energies = (np.bincount(nodes, squares) for nodes in (graph.rows(), graph.columns))
    return sum(float(np.sqrt(np.average(energy, weights=energy))) for energy in energies)


def _picks(shard: Shard) -> Shard:
    return shard._replace(values=np.ones_like(shard.values))


def _project(shard: Shard, axes: Floats, edges: Callable[[Shard], Shard] | None = None) -> Floats:
    return multiply(*(edges(shard) if edges else shard)[1:], axes)
