"""The Gibbs sampler over both sides."""

import numpy as np

from recsql.arrays import Doubles, Floats, Shard, Triples
from recsql.kernels.sparse import drawn
from recsql.lowrank import pattern_svd
from recsql.parallel import thread_map
from recsql.predictors.bayes_cmf.features import describe
from recsql.predictors.bayes_cmf.levels import Levels
from recsql.predictors.bayes_cmf.population import Draw, Population, numbering
from recsql.predictors.bayes_cmf.prior import Prior, expected_variances
from recsql.training import Training

PATTERN_DAMPING = 0.3
EMB = lambda size: 32 + 2 * size
SAMPLE = 16_000
INIT = 1.3
SWEEPS_PER_CUTS = 3


class Chain:
    """Starts from the last draws of an earlier chain, or else from random vectors."""

    def __init__(
        self, data: Training, levels: Levels, size: int, start: tuple[Draw, Draw] | None
    ) -> None:
        self._random = np.random.default_rng([data.seed, start is None])
        matrices = (data.by_user, data.by_item)
        patterns = pattern_svd(*matrices, PATTERN_DAMPING, EMB(size), data.seed)
        attributes = (data.attributes("user"), data.attributes("item"))
        self.used_attributes = any(table is not None for table in attributes)
        self.sides = []
        for side, random in enumerate(self._random.spawn(2)):
            own, other = matrices[side], matrices[1 - side]
            features = describe(own.counts, patterns[side], attributes[side], data.seed)
            first = start[side] if start else _random_draw(own.n_rows, size, random)
            self.sides.append(Population(own, other, levels, Prior(features, size, random), first))

        parts = data.by_user.map(_sampled, SAMPLE / data.n_ratings, data.seed + 1)
        self.sample = Triples(*(np.concatenate(column) for column in zip(*parts, strict=True)))
        self._sample_users = numbering(data.by_user)[self.sample.users]
        self._sample_items = numbering(data.by_item)[self.sample.items]
        self._shares_below = levels.shares_below(self.sample.values)
        self.sweeps = 0

    def sweep(self) -> None:
        users, items = self.sides
        if self.sweeps % SWEEPS_PER_CUTS == 0:
            self.cuts = self._matching_cuts()
        centres = thread_map(Prior.redraw, [(side.prior, side.vectors) for side in self.sides])
        users.redraw(centres[0], items, self.cuts)
        items.redraw(centres[1], users, self.cuts)
        self.sweeps += 1

    def _matching_cuts(self) -> Doubles:
        """The cuts at which ratings simulated for the sample fill each level as the real ones do."""
        users, items = self.sides
        at_users, at_items = self._sample_users, self._sample_items
        scores = _scores(users.vectors.take(at_users, 0), items.vectors.take(at_items, 0))
        noise = self._random.standard_normal((max(1, SAMPLE // len(scores)), len(scores)), "f4")
        latent = np.sort(scores + noise / (users.scales[at_users] * items.scales[at_items]), None)
        return latent[(self._shares_below * len(latent)).astype(int)].astype(np.float64)


def _scores(users: Floats, items: Floats) -> Floats:
    return users[:, 0] + items[:, 0] + np.einsum("ij,ij->i", users[:, 1:], items[:, 1:])


def _random_draw(rows: int, size: int, random: np.random.Generator) -> Draw:
    # A wide start: a factor that starts narrow takes hundreds of sweeps to grow.
    vectors = random.normal(0, np.sqrt(INIT * expected_variances(size)), (rows, size))
    return Draw(vectors.astype(np.float32), np.ones(rows, np.float32))


def _sampled(shard: Shard, share: float, seed: int) -> Triples:
    kept = shard.keep(drawn(shard.rows(), shard.columns, share, seed))
    return Triples(kept.rows(), kept.columns, kept.values)
