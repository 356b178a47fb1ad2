"""The Gibbs sampler over both sides."""

import numpy as np

from recsql.kernels.arrays import Floats, Shard, Triples, joined
from recsql.kernels.sparse import drawn
from recsql.runtime.threads import thread_map
from recsql.sparse.lowrank import pattern_svd
from recsql.stages.predictors.bayes_cmf.features import describe
from recsql.stages.predictors.bayes_cmf.levels import Levels, improved_cuts
from recsql.stages.predictors.bayes_cmf.population import Draw, Population, numbering
from recsql.stages.predictors.bayes_cmf.prior import Prior, expected_variances
from recsql.stages.training import Training

PATTERN_DAMPING = 0.3
MAX_PATTERN_RANK = 128
PATTERNS_PER_RATING = 16  # of a mean row: short rows cannot be told apart in more directions
SAMPLE = 16_000  # ratings, on which the cuts are fitted and the training error is measured
SWEEPS_PER_CUTS = 4
SWEEPS_BEFORE_GAIN = 10
LEAST_GAIN = 1.01
STEADYING = 200  # imagined ratings with noise of variance 1


class Chain:
    """Starts where an earlier chain stopped, or else from random vectors."""

    def __init__(
        self, data: Training, levels: Levels, size: int, starts: list[Draw] | None
    ) -> None:
        matrices = (data.by_user, data.by_item)
        rank = min(MAX_PATTERN_RANK, int(data.n_ratings**0.5 / 2) + 1)
        rank = min(rank, int(PATTERNS_PER_RATING * ratings_per_row(data)))
        patterns = pattern_svd(*matrices, PATTERN_DAMPING, rank, data.seed)
        attributes = (data.attributes("user"), data.attributes("item"))
        self.used_attributes = any(table is not None for table in attributes)
        self.sides = []
        for side in (0, 1):
            random = np.random.default_rng([data.seed, side, starts is None])
            own, other = matrices[side], matrices[1 - side]
            first = starts[side] if starts else _random_draw(own.n_rows, size, random)
            features = describe(own.counts, patterns[side], attributes[side], data.seed)
            self.sides.append(Population(own, other, levels, Prior(features, size, random), first))

        parts = data.by_user.map(_sampled, SAMPLE / data.n_ratings, data.seed + 1)
        self.sample = Triples(*joined(parts))
        self._sample_users = numbering(data.by_user)[self.sample.users]
        self._sample_items = numbering(data.by_item)[self.sample.items]
        self._sample_levels = levels.number(self.sample.values)
        self.cuts = levels.first_cuts(self._sample_scores())
        self._n_ratings = data.n_ratings
        self.sweeps = 0

    def sweep(self) -> None:
        users, items = self.sides
        if self.sweeps % SWEEPS_PER_CUTS == 0:
            scales = users.scales[self._sample_users] * items.scales[self._sample_items]
            self.cuts = improved_cuts(self.cuts, self._sample_levels, self._sample_scores(), scales)
        centres = thread_map(Prior.redraw, [(side.prior, side.vectors) for side in self.sides])
        users.redraw(centres[0], items, self.cuts)
        squared_noise = items.redraw(centres[1], users, self.cuts)
        self.sweeps += 1
        if self.sweeps > SWEEPS_BEFORE_GAIN:
            self._magnify(((self._n_ratings + STEADYING) / (squared_noise + STEADYING)) ** 0.5)

    def _magnify(self, gain: float) -> None:
        """Scale everything up if the noise is clearly below its variance of 1.

        On clean ratings the scores must grow many times over, which takes hundreds of plain sweeps.
        """
        if gain > LEAST_GAIN:
            self.cuts = self.cuts * gain
            for side in self.sides:
                side.magnify(gain)

    def _sample_scores(self) -> Floats:
        users = self.sides[0].vectors.take(self._sample_users, 0)
        items = self.sides[1].vectors.take(self._sample_items, 0)
        return users[:, 0] + items[:, 0] + np.einsum("ij,ij->i", users[:, 1:], items[:, 1:])


def ratings_per_row(data: Training) -> float:
    """Over the users and items that have any."""
    rows = np.count_nonzero(data.by_user.counts) + np.count_nonzero(data.by_item.counts)
    return data.n_ratings / int(rows)


def _random_draw(rows: int, size: int, random: np.random.Generator) -> Draw:
    # A wide start: a factor that starts narrow takes hundreds of sweeps to grow.
    vectors = random.normal(0, np.sqrt(1.3 * expected_variances(size)), (rows, size))
    return Draw(vectors.astype(np.float32), np.ones(rows, np.float32))


def _sampled(shard: Shard, share: float, seed: int) -> Triples:
    kept = shard.keep(drawn(shard.rows(), shard.columns, share, seed))
    return Triples(kept.rows(), kept.columns, kept.values)
