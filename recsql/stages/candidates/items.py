"""What is known of each item by itself: how it sells now, how it is liked and rebought."""

from typing import Any, NamedTuple

import numpy as np

from recsql.kernels.arrays import Doubles, Floats, Longs
from recsql.kernels.events import AGAINST, LIKED, RATED, Events
from recsql.stages.log import Log

HALF_LIVES = (1 / 8, 1 / 2, 2)  # in horizons
STEP_HALF_LIVES = (1 / 2, 2, 8)  # in steps from each user's last, where there are no dates
PRIOR_EVENTS = 5
LEAST_LEVEL = 0.15
LEAST_POPULARITY, NEW_POPULARITY = 1e-6, 1e-12
LEAST_REPEAT_SHARE = 0.01


class Items(NamedTuple):
    events: Longs
    sales: Floats  # items × half-lives: goal events, decayed
    traits: Floats  # items × the item's features of the order
    popularity: Floats  # from 0 to 1: orders what sells now
    repeats: bool  # whether people come back to an item at all


def describe_items(log: Log) -> Items:
    parts = log.events.map(_totals, log.n_items, log.clock, log.now, log.horizon)
    events, goals, likes, buyers, against, *sales = np.sum([totals for totals, _ in parts], axis=0)
    age = np.max([ages for _, ages in parts], axis=0)

    def share(part: Doubles, whole: Doubles) -> Doubles:
        overall = part.sum() / max(whole.sum(), 1)
        return (part + PRIOR_EVENTS * overall) / (whole + PRIOR_EVENTS) - overall

    def level(volume: Doubles) -> Doubles:
        return np.log(volume / max(volume[events > 0].mean(), 1e-9) + LEAST_LEVEL)

    # Each is about 0 for an average item, so that a busier or a longer log has the same features.
    levels = [level(volume) for volume in (events, *sales)]
    shares = share(likes, goals + against), share(goals - buyers, goals), share(goals, events)
    traits = np.stack([*levels, *shares, np.log(age + 1 / 16) * (log.clock == "time")], axis=1)
    selling = (sales[1] if log.clock == "time" else goals) * (likes + 1) / (goals + against + 2)
    popularity = np.where(events > 0, selling / max(selling.max(), 1e-9) + LEAST_POPULARITY, 0)
    return Items(
        events.astype(np.int64),
        np.stack(sales, axis=1).astype(np.float32),
        traits.astype(np.float32),
        np.maximum(popularity, NEW_POPULARITY).astype(np.float32),
        bool(goals.sum() - buyers.sum() > LEAST_REPEAT_SHARE * goals.sum()),
    )


def _totals(
    events: Events, n_items: int, clock: str | None, now: float, horizon: float
) -> tuple[Doubles, Doubles]:
    items, goal, liked = events.columns, events.values >= RATED, events.values == LIKED
    pairs = np.sort((events.rows().astype(np.int64) * n_items + items)[goal])
    buyers = pairs[np.diff(pairs, append=-1) != 0] % n_items
    if clock == "time":
        age, half_lives = np.maximum(now - events.step, 0) / horizon, HALF_LIVES
    else:
        age, half_lives = events.steps_back().astype(np.float64), STEP_HALF_LIVES
    counted = items, items[goal], items[liked], buyers, items[events.values == AGAINST]
    totals: list[Any] = [np.bincount(some, minlength=n_items) for some in counted]
    totals += [np.bincount(items, goal * np.exp2(-age / life), n_items) for life in half_lives]
    oldest = np.zeros(n_items)
    np.maximum.at(oldest, items, age)
    return np.array(totals, np.float64), oldest
