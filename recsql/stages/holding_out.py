"""Splitting the log for a fit's first round: later events where there is an order, else at random.

What is held out becomes lessons for the order: a history, and the items that came after it.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Flags, Ints, Longs, joined
from recsql.kernels.events import LIKED, RATED, Events
from recsql.kernels.sparse import drawn
from recsql.sparse.matrix import Matrix
from recsql.stages.log import Log

LATEST_SHARE = 0.1
LATEST_SHARE_OF_RATINGS = 0.15  # a floor on precision needs more to hold
MOST_HELD_OUT = 100_000
MOST_LESSONS = 16_000
MOST_LESSONS_A_USER = 5
SAMPLED_STEPS = 200_000
NEWCOMER_SHARE = 0.1


class Lessons(NamedTuple):
    """Lesson k has the history `events[start[k]:cut[k]]`, and what followed up to `stop[k]`."""

    events: Events
    user: Longs
    start: Longs
    cut: Longs
    stop: Longs

    def histories(self, chosen: Longs) -> Events:
        return self._between(self.start[chosen], self.cut[chosen])

    def hits(self, chosen: Longs, lists: Longs, items: Ints) -> Flags:
        """Whether each item was liked after the history of its list, a place in `chosen`."""
        later = self._between(self.cut[chosen], self.stop[chosen])
        later = later.keep(later.values == LIKED)
        return among(lists, items, np.sort(later.rows().astype(np.int64) << 32 | later.columns))

    def _between(self, starts: Longs, stops: Longs) -> Events:
        indptr = np.concatenate([[0], np.cumsum(stops - starts)])
        index = np.arange(indptr[-1]) + np.repeat(starts - indptr[:-1], stops - starts)
        return self.events.taken(0, indptr, index)


@dataclass(frozen=True)
class Rule:
    """Which events are held out: those after `cutoff`, each user's `last` steps, or a `share`."""

    seed: int
    cutoff: float | None = None
    last: Longs | None = None
    share: float = 0.0
    whole_pairs: bool = True

    @property
    def is_random(self) -> bool:
        return self.cutoff is None and self.last is None

    def holds_out(self, events: Events) -> Flags:
        if self.cutoff is not None:
            return events.step > self.cutoff
        users = events.rows()
        if self.last is not None:
            return events.steps_back() < self.last[users]
        keys = events.columns if self.whole_pairs else np.arange(len(users), dtype=np.int32)
        return drawn(users, keys, self.share, self.seed) & (events.values >= RATED)


def among(users: Ints | Longs, items: Ints, keys: Longs) -> Flags:
    """Whether each pair's key, user · 2³² + item, is among these sorted ones."""
    own = users.astype(np.int64) << 32 | items
    return np.append(keys, -1)[np.searchsorted(keys, own)] == own


def held_out_share(n_ratings: int) -> float:
    """A fifth of small data, a tenth of most, and no more than thresholds need of large data."""
    wanted = min(max(n_ratings / 10, 10_000), n_ratings / 5, MOST_HELD_OUT)
    return wanted / n_ratings


def dated(log: Log) -> Log:
    """The log with its `now` and `horizon`. A few dates far beyond the rest do not count."""
    steps = _sampled_steps(log) if log.clock == "time" else np.empty(0)
    distinct = np.unique(steps)
    if len(distinct) < 2:
        return log
    nearly_last = distinct[min(int(0.995 * len(distinct)), max(len(distinct) - 3, 1))]
    limit = nearly_last + (nearly_last - np.median(distinct[distinct <= nearly_last]))
    now = max(log.events.map(_latest_up_to, limit if len(distinct) > 3 else np.finfo(float).max))
    return replace(log, now=now, horizon=now - _cutoff(steps, now, LATEST_SHARE))


def rule_for(log: Log, n_ratings: int, seed: int) -> Rule:
    """`n_ratings` is 0 for a log with no stars."""
    if log.clock == "time":
        steps = _sampled_steps(log)
        if steps.min(initial=log.now) < log.now:
            share = LATEST_SHARE_OF_RATINGS if n_ratings else LATEST_SHARE
            return Rule(seed, cutoff=_cutoff(steps, log.now, share))
    if log.clock == "sequence":
        counts = np.concatenate(log.events.map(_step_counts))
        users = np.random.default_rng(seed).permutation(np.flatnonzero(counts > 1))[:MOST_LESSONS]
        if len(users):
            last = np.zeros_like(counts)
            last[users] = np.clip(counts[users] // 10, 1, _lessons_a_user(len(users)))
            return Rule(seed, last=last)
    return Rule(seed, share=held_out_share(n_ratings or log.n_events), whole_pairs=n_ratings > 0)


def before(log: Log, rule: Rule) -> Log:
    """The log without what is held out."""
    now = log.now if rule.cutoff is None else rule.cutoff
    return replace(log, events=log.events.transform(_kept, rule), now=now)


def held_out_pairs(log: Log, rule: Rule) -> Longs:
    """The sorted keys user · 2³² + item of the held-out goal events."""
    return np.sort(np.concatenate(log.events.map(_held_out_keys, rule)))


def lessons(log: Log, rule: Rule) -> Lessons:
    """From a sample of the users who liked something that is held out, or else of the guests."""
    random = np.random.default_rng(rule.seed)
    teaches = np.concatenate(log.events.map(_likes_later, rule))
    if teaches[: log.n_users].any():
        teaches[log.n_users :] = False
    users = np.sort(random.permutation(np.flatnonzero(teaches))[:MOST_LESSONS])
    events, cut = _gathered(log.events, users, rule)
    start, stop = events.indptr[:-1], events.indptr[1:]
    if rule.is_random:
        return Lessons(events, users, start, cut, stop)

    # A user's held-out events also serve as history, as they do when a list follows an INSERT.
    bounds = np.append(np.flatnonzero(events.starts_step()), len(events.step))
    owner = np.searchsorted(stop, bounds[:-1], side="right")
    if rule.last is not None:
        later = np.flatnonzero(bounds[:-1] >= cut[owner])
        own = owner[later]
        return Lessons(events, users[own], start[own], bounds[later], bounds[later + 1])
    later = random.permutation(np.flatnonzero(bounds[:-1] > cut[owner]))
    later = later[np.argsort(owner[later], kind="stable")]
    place = np.arange(len(later)) - np.searchsorted(owner[later], owner[later])
    later = later[place < _lessons_a_user(len(users))]
    known = np.flatnonzero(cut > start)
    newcomers = random.permutation(np.flatnonzero(cut == start))
    at_cutoff = np.append(known, newcomers[: int(NEWCOMER_SHARE * (len(known) + len(later))) + 1])
    later = random.permutation(later)[: MOST_LESSONS - len(known)]
    own = np.append(at_cutoff, owner[later])
    return Lessons(
        events, users[own], start[own], np.append(cut[at_cutoff], bounds[later]), stop[own]
    )


def some_histories(log: Log, count: int, seed: int) -> Events:
    users = np.random.default_rng(seed).permutation(np.flatnonzero(log.events.counts))[:count]
    return _gathered(log.events, np.sort(users), Rule(seed))[0]


def _lessons_a_user(users: int) -> int:
    return min(-(-MOST_LESSONS // max(users, 1)), MOST_LESSONS_A_USER)


def _gathered(matrix: Matrix, users: Longs, rule: Rule) -> tuple[Events, Longs]:
    """These users' events, with the held-out ones last, and where those start."""
    wanted = np.zeros(matrix.n_rows, bool)
    wanted[users] = True
    counts, kept, *columns = joined(matrix.map(_held_out_last, wanted, rule))
    indptr = np.concatenate([[0], np.cumsum(counts[users])])
    return Events(0, indptr, *columns), indptr[:-1] + kept[users]


def _held_out_last(events: Events, wanted: Flags, rule: Rule) -> list[Any]:
    kept = wanted[events.rows()]
    later, events = rule.holds_out(events)[kept], events.keep(kept)
    rows = events.rows() - events.first
    order = np.argsort(2 * rows + later, kind="stable")
    counts = np.diff(events.indptr), np.bincount(rows[~later], minlength=events.n_rows)
    return [*counts, *events.taken(0, events.indptr, order)[2:]]


def _sampled_steps(log: Log) -> Doubles:
    return np.concatenate(log.events.map(_every, 1 + log.n_events // SAMPLED_STEPS))


def _cutoff(steps: Doubles, now: float, share: float) -> float:
    """The step after which about that share of the events come, and at least the last step's."""
    return float(min(np.quantile(steps, 1 - share, method="lower"), steps[steps < now].max()))


def _every(events: Events, stride: int) -> Doubles:
    steps = events.step[::stride]
    return steps[np.isfinite(steps)]


def _latest_up_to(events: Events, limit: float) -> float:
    return float(events.step.max(initial=-np.inf, where=events.step <= limit))


def _step_counts(events: Events) -> Longs:
    return np.diff(events.keep(events.starts_step()).indptr)


def _kept(events: Events, rule: Rule) -> Events:
    return events.keep(~rule.holds_out(events))


def _held_out_keys(events: Events, rule: Rule) -> Longs:
    later = events.keep(rule.holds_out(events) & (events.values >= RATED))
    return later.rows().astype(np.int64) << 32 | later.columns


def _likes_later(events: Events, rule: Rule) -> Flags:
    return np.diff(events.keep(rule.holds_out(events) & (events.values == LIKED)).indptr) > 0
