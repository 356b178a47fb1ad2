"""The Gibbs sampler. A vector is a bias followed by factors."""

from itertools import pairwise
from typing import Any

import numpy as np

from recsql.arrays import Floats, Ints, Shard, Triples
from recsql.kernels.gibbs import sample_rows
from recsql.kernels.sparse import drawn
from recsql.predictors.bayes_cmf.features import describe
from recsql.predictors.bayes_cmf.levels import Levels
from recsql.predictors.bayes_cmf.prior import Prior
from recsql.training import Side, Training

RELAXATION = 0.6
SAMPLE = 20_000


class Population:
    """The users, or the items, that have ratings, numbered without gaps."""

    def __init__(self, data: Training, side: Side, levels: Levels, vectors: Floats) -> None:
        matrix, other = data.matrix(side), data.matrix("item" if side == "user" else "user")
        self.rated = np.flatnonzero(matrix.counts)
        self.counts = matrix.counts[self.rated]
        self.matrix = matrix.transform(
            _recoded, np.cumsum(other.counts > 0, dtype="i4") - 1, levels
        )
        self.bounds = np.searchsorted(self.rated, matrix.bounds).tolist()
        self.features = describe(data, side)
        self.prior = Prior(self.features.rated, vectors.shape[1])
        self.vectors = self.means = vectors[self.rated]
        self.scales = np.ones(len(self.rated), np.float32)


class Chain:
    def __init__(self, data: Training, users: Floats, items: Floats) -> None:
        self.random = np.random.default_rng([data.seed, data.n_ratings])
        self.levels = Levels.of(data.by_user)
        self.users = Population(data, "user", self.levels, users)
        self.items = Population(data, "item", self.levels, items)
        self.precision = 1.5
        parts = data.by_user.map(_sampled, SAMPLE / data.n_ratings, data.seed + 1)
        self.sample = Triples(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def sweep(self) -> None:
        self._redraw(self.users, self.items)
        self._redraw(self.items, self.users)

    def refit_cuts(self) -> None:
        users = self.users.vectors[np.searchsorted(self.users.rated, self.sample.users)]
        items = self.items.vectors[np.searchsorted(self.items.rated, self.sample.items)]
        scores = users[:, 0] + items[:, 0] + np.einsum("ij,ij->i", users[:, 1:], items[:, 1:])
        numbers = self.levels.number(self.sample.values)
        self.levels = self.levels.refitted(numbers, scores, self.precision**0.5)

    def _redraw(self, own: Population, other: Population) -> None:
        own.prior.redraw(own.vectors, self.random)
        design = other.vectors.copy()
        design[:, 0] = 1
        root = own.prior.root
        gram = design.T @ (design * other.counts.astype(np.float32)[:, None])
        basis = root @ np.linalg.eigh(root.T @ gram @ root)[1][:, ::-1]
        inverse = np.linalg.inv(basis).T
        basis = basis.astype(np.float32)
        turned = np.zeros((len(design) + 1, len(basis)), np.float32)
        np.matmul(design, basis, out=turned[:-1])
        rows = own.vectors @ inverse.astype(np.float32)
        centres = own.prior.features @ (own.prior.weights @ inverse).astype(np.float32)
        scales = own.scales * np.float32(self.precision**0.5)
        key = int(self.random.integers(2**62))
        each = [(rows[a:b], centres[a:b], scales[a:b], key + a) for a, b in pairwise(own.bounds)]
        edges = self.levels.edges.astype(np.float32)
        shared = (turned, other.vectors[:, 0].copy(), other.scales, edges[:-1], edges[1:])
        parts = own.matrix.map(_redraw_shard, *shared, each=each)
        draws, means, errors = (np.concatenate(part) for part in zip(*parts, strict=True))
        own.vectors, own.means = draws @ basis.T, means @ basis.T
        self.precision = self.random.gamma(1 + own.counts.sum() / 2) / (0.5 + errors.sum() / 2)


def _recoded(shard: Shard, numbers: Ints, levels: Levels) -> Shard:
    values = levels.number(shard.values).astype(np.float32)
    return shard._replace(columns=numbers[shard.columns], values=values)


def _sampled(shard: Shard, share: float, seed: int) -> Triples:
    kept = shard.keep(drawn(shard.rows(), shard.columns, share, seed))
    return Triples(kept.rows(), kept.columns, kept.values)


def _redraw_shard(
    shard: Shard, rows: Floats, centres: Floats, scales: Floats, key: int, *shared: Any
) -> tuple[Floats, Floats, Floats]:
    entries = (np.unique(shard.indptr), shard.columns, shard.values)
    return sample_rows(*entries, rows, centres, scales, *shared, RELAXATION, key)
