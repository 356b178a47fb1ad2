"""What many users have done with each of their items: sql/serving/stages/history.sql, for a fit."""

from typing import Any, NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Flags, Ints, Longs
from recsql.kernels.events import AGAINST, LIKED, RATED, SIGNAL, Events

SLOW_DECAY = 0.3
FAST_DECAY, FAST_STEPS = 0.7, 15
_FAST_WEIGHTS = np.append(FAST_DECAY ** np.arange(FAST_STEPS), 0)


class Timing(NamedTuple):
    clock: str | None
    now: float
    horizon: float


class Histories(NamedTuple):
    """User k has the distinct items `indptr[k]` to `indptr[k + 1]`."""

    indptr: Longs
    items: Ints
    weights: Doubles  # slow, fast and last
    liked: Flags
    bought: Flags
    own_features: Doubles  # with a last row of zeros, for an item that is not the user's
    user_features: Doubles


def summarise(events: Events, timing: Timing, repeats: bool) -> Histories:
    """Without `repeats`, an item that the user has had looks like any other."""
    users, n_users = events.rows() - events.first, events.n_rows
    back, age = events.steps_back(), _ages(events, users, timing)
    keys = users.astype(np.int64) << 32 | events.columns
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    owner, items = users[order[firsts]], events.columns[order[firsts]]

    def per_item(reduce: np.ufunc, values: Any) -> Doubles:
        values = values[order].astype(np.float64)
        return values if len(firsts) == len(order) else reduce.reduceat(values, firsts)

    def per_user(values: Any) -> Doubles:
        return np.bincount(owner, values, n_users)

    goal, looked = events.values >= RATED, events.values == SIGNAL
    fast = _FAST_WEIGHTS[np.minimum(back, FAST_STEPS)]
    times, since = per_item(np.add, goal), per_item(np.minimum, back)
    # Of a dislike and a goal at one step, the dislike counts.
    verdicts = np.where(goal, 2 * back + 1, np.where(events.values == AGAINST, 2 * back, 2**40 + 1))
    disliked = per_item(np.minimum, verdicts).astype(np.int64) % 2 == 0
    liked = (per_item(np.maximum, events.values) == LIKED) & ~disliked

    weights = np.stack([(1 + since) ** -SLOW_DECAY, per_item(np.maximum, fast), since == 0], axis=1)
    totals = np.stack([per_user(column) for column in weights.T], axis=1)
    weights *= np.where(disliked, -1, 1)[:, None] / np.sqrt(totals)[owner]
    if timing.clock is None:
        weights[:, 1:] = 0

    n_steps = np.bincount(users, events.starts_step(), n_users)
    newest, oldest = per_item(np.minimum, age), per_item(np.maximum, age)
    own = np.zeros((len(items) + 1, 12))
    if repeats:
        bought = (
            np.ones(len(items)),
            np.log(np.maximum(times, 1)),
            np.sqrt(times / n_steps[owner]),
            np.log1p(per_item(np.add, goal * fast)),
            np.log1p(per_item(np.add, goal * np.exp2(-age / 2))),
            np.log1p(since),
            np.log1p(16 * newest),
            np.log1p(16 * (oldest - newest) / np.maximum(times - 1, 1)),
            np.log1p(per_item(np.add, goal * events.quantity) / np.maximum(times, 1)),
        )
        own[:-1, :9] = np.stack(bought, axis=1) * (times > 0)[:, None]
    if looked.any():
        own[:-1, 9] = np.log1p(per_item(np.add, looked))
        own[:-1, 10] = per_item(np.maximum, looked * fast * np.exp2(-2 * age))
    own[:-1, 11] = disliked

    absence = np.where(n_steps > 0, np.inf, 0)
    np.minimum.at(absence, owner, newest)
    user = (
        np.log1p(per_user(None)),
        np.log1p(n_steps),
        np.log1p(16 * absence),
        1 - (per_user(times > 0) + 1) / (per_user(times) + 1),
    )
    indptr = np.searchsorted(owner, np.arange(n_users + 1))
    return Histories(indptr, items, weights, liked, times > 0, own, np.stack(user, axis=1))


def _ages(events: Events, users: Ints, timing: Timing) -> Doubles:
    """In horizons, from the later of the fit's last event and the user's. An undated one is 0."""
    if timing.clock != "time":
        return np.zeros(len(users))
    now = np.full(events.n_rows, timing.now)
    np.maximum.at(now, users, np.where(np.isfinite(events.step), events.step, timing.now))
    return np.maximum(now[users] - events.step, 0) / timing.horizon
