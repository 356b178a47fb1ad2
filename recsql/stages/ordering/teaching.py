"""Learning the order from a round's links and the lessons that they have not seen."""

from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from recsql.kernels.arrays import Flags, Floats, Ints, Longs, joined
from recsql.kernels.candidates import WEIGHTINGS
from recsql.runtime.threads import row_ranges, thread_map
from recsql.stages.candidates.channel import CHANNELS
from recsql.stages.candidates.sources import Sources
from recsql.stages.holding_out import Lessons, some_histories
from recsql.stages.log import Log
from recsql.stages.ordering.features import Describer
from recsql.stages.ordering.network import Examples, Network, train
from recsql.stages.ordering.signals import USUAL_WEIGHTS

LESSONS_PER_TASK = 200
# A list is learnt from its hits, its likeliest rows, and a sample of the rest.
LIKELY_ROWS, OTHER_ROWS = 30, 40
TRIED_USERS, TRIED_ITEMS = 3000, 50


class Tried(NamedTuple):
    """Some users' best items by the network, a user's rows together, and which were then liked."""

    users: Longs
    items: Ints
    relevance: Floats
    hits: Flags


class Order(NamedTuple):
    link_factors: dict[str, float]
    network: Network
    tried: Tried | None


def learn_order(
    sources: Sources, log: Log, lessons: Lessons | None, seed: int, *, tries: bool = False
) -> Order:
    """With no lessons, the usual weights. `tries` also gives lists to learn the blend from."""
    known = sources.items.events > 0
    factors = _link_factors(sources, log, known, seed)
    describer = Describer.of(sources.scaled(factors), log, known)
    with threadpool_limits(1):  # BLAS threads would round differently for each thread count
        network = train(_examples(describer, lessons, seed), np.array(USUAL_WEIGHTS), seed)
        tried = (
            _tried(describer, network, lessons, log.n_users, seed) if lessons and tries else None
        )
    return Order(factors, network, tried)


def _link_factors(sources: Sources, log: Log, known: Flags, seed: int) -> dict[str, float]:
    """For each channel, what makes a typical candidate's sum 1. Candidates depend on it in turn."""
    histories = some_histories(log, LESSONS_PER_TASK, seed)
    factors = dict.fromkeys(CHANNELS, 1.0)
    for _ in range(2):
        found = Describer.of(sources.scaled(factors), log, known).candidates(histories, False)
        picked, *others, liked = found.sums.T[::WEIGHTINGS]
        for name, column in zip(
            CHANNELS, [picked if picked.any() else liked, *others], strict=True
        ):
            if np.any(column > 0):
                factors[name] /= float(np.median(column[column > 0]))
    return factors


def _examples(describer: Describer, lessons: Lessons | None, seed: int) -> Examples:
    if lessons is None or len(lessons.cut) == 0:
        return Examples(np.empty(0, np.int64), *np.empty((4, 0), np.float32))
    shuffled = np.random.default_rng(seed).permutation(len(lessons.cut))
    ranges = row_ranges(len(shuffled), LESSONS_PER_TASK)
    calls = [(describer, lessons, shuffled[low:high], seed + low) for low, high in ranges]
    return Examples(*joined(thread_map(_some_examples, calls)))


def _some_examples(describer: Describer, lessons: Lessons, chosen: Longs, seed: int) -> Examples:
    """A lesson gives a list of what is new to a user and, if they have repeats, one of all."""
    found = describer.candidates(lessons.histories(chosen), with_own=describer.repeats)
    lists = found.lists()
    hit = lessons.hits(chosen, lists, found.items)
    has_own = np.bincount(lists, found.bought, len(chosen)) > 0
    useful = np.flatnonzero(np.bincount(lists, hit, len(chosen))[lists])
    features = found.features(useful)
    guess = np.tanh(features @ np.array(USUAL_WEIGHTS, np.float32) / 100) / 2
    by_guess = useful[np.argsort(lists[useful] - guess, kind="stable")]
    random = np.random.default_rng(seed)
    parts: list[Any] = []
    for is_everything, offered in enumerate((~found.bought, has_own[lists])):
        n_hits = np.bincount(lists, hit & offered, len(chosen))
        rows = by_guess[(offered & (n_hits > 0)[lists])[by_guess]]
        owner = lists[rows]
        place = np.arange(len(rows)) - np.searchsorted(owner, owner)
        share = np.minimum(OTHER_ROWS / np.maximum(np.bincount(owner) - LIKELY_ROWS, 1), 1)[owner]
        share[(place < LIKELY_ROWS) | hit[rows]] = 1
        kept = random.random(len(rows)) < share
        rows, owner, share = rows[kept], owner[kept], share[kept]
        level = np.where(has_own[owner] == is_everything, np.log(n_hits[owner]), np.nan)
        parts.append((2 * owner + is_everything, rows, level, hit[rows] / n_hits[owner], share))
    label, *columns = joined(parts)
    order = np.argsort(label, kind="stable")
    rows, level, wanted, share = (column[order] for column in columns)
    _, firsts, sizes = np.unique(label[order], return_index=True, return_counts=True)
    floats = level[firsts], features[np.searchsorted(useful, rows)], wanted, -np.log(share)
    return Examples(sizes, *(column.astype(np.float32) for column in floats))


def _tried(
    describer: Describer, network: Network, lessons: Lessons, n_users: int, seed: int
) -> Tried:
    usable = np.flatnonzero((lessons.cut > lessons.start) & (lessons.user < n_users))
    one_each = usable[np.unique(lessons.user[usable], return_index=True)[1]]
    chosen = np.sort(np.random.default_rng(seed).permutation(one_each)[:TRIED_USERS])

    def some(low: int, high: int) -> Tried:
        histories = lessons.histories(chosen[low:high])
        lists, items, relevance = describer.best_items(histories, network, TRIED_ITEMS, False)
        hits = lessons.hits(chosen[low:high], lists.astype(np.int64), items)
        return Tried(lessons.user[chosen[low:high]][lists], items, relevance, hits)

    return Tried(*joined(thread_map(some, row_ranges(len(chosen), LESSONS_PER_TASK) or [(0, 0)])))
