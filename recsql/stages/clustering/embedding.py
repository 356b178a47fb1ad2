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
SAMPLE_RATINGS = 3_000_000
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


def taste_views(residuals: Matrix, seed: int) -> tuple[View, View]:
    """Users by what they pick, and by how they rate net of biases."""
    counts = residuals.counts
    users = drawn_rows(counts, seed)
    users = np.sort(users[: np.searchsorted(np.cumsum(counts[users]), SAMPLE_RATINGS) + 1])
    sample = gather(residuals, users)
    # Busy users run out of popular items, and that is not a taste.
    terms = ACTIVITY_TERMS if _is_nested(sample, residuals.n_columns) else 1
    picks = _signal(residuals.transform(_picks), _picks(sample), users, terms, seed)
    return picks, _signal(residuals, sample, users, 1, seed)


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


def _signal(view: Matrix, sample: Shard, users: Longs, terms: int, seed: int) -> View:
    """Each user's mean over their items, with each dimension scaled by how far it exceeds noise.

    A polynomial of `terms` terms in the log of the user's count is taken out; one term centres.
    """
    if not sample.values.any():
        return View(np.zeros((view.n_rows, 0)), np.zeros(0))
    axes, row_scale, graph = _feature_axes(sample, view.n_columns, DIMENSIONS, seed)
    edge = NOISE_MARGIN * _noise_edge(graph)
    counts = np.maximum(view.counts, 1)
    means = np.concatenate(view.map(_project, axes)) / counts[:, None]
    weights = (row_scale * counts[users])[:, None]

    sampled = np.log(counts[users])
    activity = np.vander(np.log(counts).clip(sampled.min(), sampled.max()) - sampled.mean(), terms)
    means -= activity @ np.linalg.lstsq(activity[users] * weights, means[users] * weights)[0]
    weighted = means[users] * weights
    squares, turn = np.linalg.eigh(weighted.T @ weighted)
    excess = np.maximum(squares / edge**2, 1)
    # The root keeps the split between large groups from drowning the splits between small ones.
    spread = np.maximum((excess - 1) ** 0.25, FAINT)
    unit = np.linalg.norm(weights) / (edge * np.sqrt(excess))
    return View(means @ (turn * spread * unit), excess)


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
