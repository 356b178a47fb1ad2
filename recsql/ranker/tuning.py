"""Choosing the settings that put held-out likes highest.

Trials run on the most rated items and a sample of the users, where each costs one small inversion.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from recsql.arrays import Doubles, Floats, Ints, Shard, Triples
from recsql.kernels.ranking import places_of
from recsql.kernels.sparse import group_rows
from recsql.kernels.spectral import multiply
from recsql.ranker import head
from recsql.ranker.overlaps import Overlaps, liked_threshold, positions
from recsql.ranker.settings import Settings
from recsql.training import Training

FEWEST_USERS, MOST_USERS = 50, 3000
LIST_LENGTH = 20
PENALTY_STEP, MOST_STEPS = 2.5, 3
CHOICES = {
    "taste_share": (0.0, 0.5),
    "popularity": (0.1, 0.4),
    "like_share": (0.25, 0.75),
}
# A change must gain this many standard errors, so that noise leaves the rules alone.
EVIDENCE = 1.0


@dataclass(frozen=True)
class Sample:
    """Some users' ratings of some items, both numbered afresh."""

    signals: list[Shard]  # their picks, then their likes
    wanted: Shard  # their held-out likes
    overlaps: Floats
    like_rate: Floats


def tuned(data: Training, overlaps: Overlaps, like_rate: Floats, start: Settings) -> Settings:
    """Move one setting at a time away from `start`, for as long as that clearly gains."""
    sample = _sample(data, overlaps, like_rate)
    if sample is None:
        return start
    gains = _Trials(sample, start).gains

    def better(current: Settings, **change: float) -> Settings:
        changed = current._replace(**change)
        difference = gains(changed) - gains(current)
        clear = difference.mean() > EVIDENCE * difference.std() / np.sqrt(len(difference))
        return changed if clear else current

    best = start
    for name, values in CHOICES.items():
        for value in values:
            best = better(best, **{name: value})
    for step in (PENALTY_STEP, 1 / PENALTY_STEP):
        for _ in range(MOST_STEPS):
            best = better(best, penalty=best.penalty * step)
        if best.penalty != start.penalty:
            break
    return best


class _Trials:
    def __init__(self, sample: Sample, start: Settings) -> None:
        self.sample = sample
        self.gains = cache(self._gains)
        self.regressions = cache(self._regressions)
        self.tastes = []
        for signal, overlap in zip(sample.signals, sample.overlaps, strict=True):
            left, right = head.tastes(overlap, start.penalty, int(start.rank))
            self.tastes.append(multiply(*signal[1:], left) @ right)

    def _regressions(self, penalty: float) -> list[Floats]:
        pairs = zip(self.sample.signals, self.sample.overlaps, strict=True)
        return [multiply(*signal[1:], head.regression(gram, penalty)) for signal, gram in pairs]

    def _gains(self, settings: Settings) -> Doubles:
        """Each user's nDCG."""
        picks, wanted = self.sample.signals[0], self.sample.wanted
        scores = np.zeros_like(self.tastes[0])
        parts = self.regressions(settings.penalty), self.tastes, settings.shares(len(self.tastes))
        for regression, tastes, share in zip(*parts, strict=True):
            scores += share * (1 - settings.taste_share) * regression
            scores += share * settings.taste_share * tastes
        np.maximum(scores, 0, out=scores)
        scores[picks.rows(), picks.columns] = -np.inf
        bonus = settings.popularity * self.sample.like_rate
        places = places_of(scores, bonus, wanted.indptr, wanted.columns)
        gains = np.bincount(wanted.rows(), (places <= LIST_LENGTH) / np.log2(places + 1))
        ideal = np.cumsum(1 / np.log2(np.arange(LIST_LENGTH) + 2))
        return gains / ideal[np.minimum(np.diff(wanted.indptr), LIST_LENGTH) - 1]


def _sample(data: Training, overlaps: Overlaps, like_rate: Floats) -> Sample | None:
    held_out, liked_from = data.held_out, liked_threshold(data)
    if held_out is None:
        return None
    items = overlaps.head[: int(10 * np.cbrt(data.n_ratings))]
    item_place = positions(items, data.n_items)
    usable = (held_out.values >= liked_from) & (item_place[held_out.items] >= 0)
    usable &= data.by_user.counts[held_out.users] > 0
    users = np.unique(held_out.users[usable])
    if len(users) < FEWEST_USERS:
        return None
    users = np.random.default_rng(data.seed).permutation(users)[:MOST_USERS]
    user_place = positions(users, data.n_users)

    parts = data.by_user.map(_sampled_entries, user_place, item_place)
    rated = Shard(0, *group_rows(*map(np.concatenate, zip(*parts, strict=True)), len(users)))
    wanted = Shard(0, *group_rows(*_renumbered(held_out, user_place, item_place), len(users)))
    picks = rated._replace(values=np.ones_like(rated.values))
    signals = [picks, picks.keep(rated.values >= liked_from)][: len(overlaps.own)]
    dense = overlaps.dense[:, : len(items), : len(items)].copy()
    return Sample(signals, wanted.keep(wanted.values >= liked_from), dense, like_rate[items])


def _sampled_entries(shard: Shard, user_place: Ints, item_place: Ints) -> Triples:
    return _renumbered(Triples(shard.rows(), shard.columns, shard.values), user_place, item_place)


def _renumbered(ratings: Triples, user_place: Ints, item_place: Ints) -> Triples:
    users, items = user_place[ratings.users], item_place[ratings.items]
    kept = np.flatnonzero((users >= 0) & (items >= 0))
    return Triples(users[kept], items[kept], ratings.values[kept])
