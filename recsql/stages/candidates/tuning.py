"""Choosing the settings that put held-out likes highest.

Trials run on the most rated items and a sample of the users, where each costs one small inversion.
"""

from functools import cache

import numpy as np

from recsql.kernels.arrays import Doubles, Floats, Ints, Shard, Triples, joined
from recsql.kernels.product import multiply
from recsql.kernels.ranking import places_of
from recsql.kernels.sparse import group_rows
from recsql.runtime.threads import thread_map
from recsql.stages.candidates import head
from recsql.stages.candidates.algebra import product
from recsql.stages.candidates.overlaps import Overlaps, liked_threshold, positions
from recsql.stages.candidates.settings import Settings
from recsql.stages.training import Training

FEWEST_USERS, MOST_USERS = 50, 3000
LIST_LENGTH = 20
PENALTY_STEP, MOST_STEPS = 2.5, 3
CHOICES = {
    "taste_share": (0.0, 0.5),
    "novelty": (0.0, 0.25),
    "popularity": (0.01, 0.1, 0.4, 1.5),
    "like_share": (0.25, 0.75),
}
# A change must gain this many standard errors, so that noise leaves the rules alone.
EVIDENCE = 1.5


def tuned(data: Training, overlaps: Overlaps, like_rate: Floats, start: Settings) -> Settings:
    """Move one setting at a time away from `start`, for as long as that clearly gains."""
    items = overlaps.head
    sample = _sample(data, items)
    if sample is None:
        return start
    trials = _Trials(*sample, overlaps.dense, start)

    @cache
    def gains(settings: Settings) -> Doubles:
        boost = settings.boost(data.by_item.counts)
        return trials.ndcg(settings, boost[items], settings.popularity * like_rate[items])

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
    """The sampled users' scores, kept in parts so that most trials only mix them anew."""

    def __init__(self, signals: list[Shard], wanted: Shard, dense: Floats, start: Settings) -> None:
        self.rated, self.wanted = signals[0], wanted
        self.signals = list(zip(signals, dense, strict=True))
        self.regressions: dict[float, Floats] = {}
        self.tastes = np.empty((len(signals), wanted.n_rows, dense.shape[1]), np.float32)
        for tastes, (signal, overlap) in zip(self.tastes, self.signals, strict=True):
            left, right = head.tastes(overlap, start.penalty, int(start.rank))
            tastes[:] = product(multiply(*signal[1:], left), right)

    def ndcg(self, settings: Settings, boost: Floats, popularity: Floats) -> Doubles:
        """Each user's nDCG."""
        penalty, rated, wanted = settings.penalty, self.rated, self.wanted
        if penalty not in self.regressions:
            calls = [(*rows[1:], head.regression(gram, penalty)) for rows, gram in self.signals]
            self.regressions[penalty] = np.array(thread_map(multiply, calls))
        scores = self.regressions[penalty], self.tastes, settings.mix(len(self.signals))
        places = places_of(*scores, boost, popularity, rated[1:3], wanted[1:3])
        gains = np.bincount(wanted.rows(), (places <= LIST_LENGTH) / np.log2(places + 1))
        ideal = np.cumsum(1 / np.log2(np.arange(LIST_LENGTH) + 2))
        return gains / ideal[np.minimum(np.diff(wanted.indptr), LIST_LENGTH) - 1]


def _sample(data: Training, items: Ints) -> tuple[list[Shard], Shard] | None:
    """Some users' signals and held-out likes among `items`, with both sides numbered afresh."""
    held_out, liked_from = data.held_out, liked_threshold(data)
    if held_out is None:
        return None
    item_place = positions(items, data.n_items)
    usable = (held_out.values >= liked_from) & (item_place[held_out.items] >= 0)
    usable &= data.by_user.counts[held_out.users] > 0
    users = np.unique(held_out.users[usable])
    if len(users) < FEWEST_USERS:
        return None
    users = np.random.default_rng(data.seed).permutation(users)[:MOST_USERS]
    user_place = positions(users, data.n_users)

    def by_user(ratings: Triples) -> Shard:
        return Shard(0, *group_rows(*ratings, len(users)))

    parts = data.by_user.map(_sampled_entries, user_place, item_place)
    rated = by_user(Triples(*joined(parts)))
    later = by_user(_renumbered(held_out, user_place, item_place))
    picks = rated._replace(values=np.ones_like(rated.values))
    signals = [picks, picks.keep(rated.values >= liked_from)] if data.scale else [picks]
    return signals, later.keep(later.values >= liked_from)


def _sampled_entries(shard: Shard, user_place: Ints, item_place: Ints) -> Triples:
    return _renumbered(Triples(shard.rows(), shard.columns, shard.values), user_place, item_place)


def _renumbered(ratings: Triples, user_place: Ints, item_place: Ints) -> Triples:
    users, items = user_place[ratings.users], item_place[ratings.items]
    kept = np.flatnonzero((users >= 0) & (items >= 0))
    return Triples(users[kept], items[kept], ratings.values[kept])
