"""Links between items that the same people pick: a regression among the most picked, the head,
and an approximation of it for the similar pairs outside."""

import numpy as np
from threadpoolctl import threadpool_limits

from recsql.kernels.arrays import Flags, Floats, Longs
from recsql.kernels.sparse import group_rows
from recsql.stages.candidates import head
from recsql.stages.candidates.algebra import product
from recsql.stages.candidates.channel import Channel
from recsql.stages.candidates.overlaps import Overlaps, positions

HEAD_LINKS = 200
SAMPLED_WEIGHTS = 500_000
TASTE_SHARE = 0.25
# Where users rate this share of all items, the gaps follow how ratings were collected, not taste.
SATURATED_SHARE, FEWEST_SATURATED_USERS = 1 / 3, 100


def people_links(overlaps: Overlaps, lengths: Longs) -> Channel:
    """Long histories need a large penalty. Few users hold it down, or it would drown them."""
    pairs, n_items = overlaps.pairs, overlaps.own.shape[1]
    users, picks = np.count_nonzero(lengths), int(lengths.sum())
    penalty = min(40 * (picks / users) ** 0.6, users / 3)
    rank = round(min(1.6 * picks ** (1 / 3), 256))
    position = positions(overlaps.head, n_items)
    rows, columns = position[pairs.sources], position[pairs.targets]
    inside = (rows >= 0) & (columns >= 0)

    with threadpool_limits(1):  # `algebra` spreads the work itself
        dense = [_head_weights(overlap, penalty, rank) for overlap in overlaps.dense]
    kept = _strongest(dense)
    # Weights from a rarely picked item are all small, but it needs some to give a personal list.
    kept[rows[inside], columns[inside]] = True
    cells = np.flatnonzero(kept)
    rows, columns = np.divmod(cells, len(kept))

    outside = np.flatnonzero(~inside)
    sources = np.concatenate([overlaps.head[rows], pairs.sources[outside]])
    targets = np.concatenate([overlaps.head[columns], pairs.targets[outside]])
    weights = []
    for signal, head_weights in enumerate(dense):
        tail = _tail_weights(overlaps, signal, penalty)[outside]
        both = np.concatenate([head_weights.take(cells), tail])
        indptr, linked, weight = group_rows(sources, targets, both, n_items)
        weights.append(weight)
    if len(weights) == 1:
        return Channel(indptr, linked, weights[0], weights[0][:0])
    share = picks / users / np.count_nonzero(overlaps.own[0])
    if share > SATURATED_SHARE and users >= FEWEST_SATURATED_USERS:
        weights[0][:] = 0
    return Channel(indptr, linked, *weights)


def _head_weights(overlap: Floats, penalty: float, rank: int) -> Floats:
    weights = head.regression(overlap, penalty)
    weights *= 1 - TASTE_SHARE
    left, right = head.tastes(overlap, penalty, rank)
    weights += product(TASTE_SHARE * left, right)
    np.fill_diagonal(weights, 0)
    return weights


def _strongest(dense: list[Floats]) -> Flags:
    """About `HEAD_LINKS` weights a row. Popular items have larger weights, and so keep more."""
    strength = np.abs(dense[0])
    for weights in dense[1:]:
        strength += np.abs(weights)
    if len(strength) <= HEAD_LINKS:
        return strength > 0
    sample = strength[:: 1 + strength.size // SAMPLED_WEIGHTS]
    return strength > np.quantile(sample, 1 - HEAD_LINKS / len(strength))


def _tail_weights(overlaps: Overlaps, signal: int, penalty: float) -> Floats:
    """The ridge regression of item i, if its sources were related through i alone.

    On its own, source j would weigh w = G[j, i] / (G[j, j] + its penalty). Together the sources
    say the same thing many times, so each is divided by 1 + Σ w · G[j, i] / (G[i, i] + 1).
    """
    pairs, own = overlaps.pairs, overlaps.own[signal]
    overlap = pairs.overlap[signal]
    alone = overlap / (own + head.penalties(own, penalty))[pairs.sources]
    repeated = np.bincount(pairs.targets, alone * overlap, len(own)) / (own + 1)
    return alone / (1 + repeated.astype(np.float32))[pairs.targets]
