"""Links between items that the same people pick: a regression among the most picked, the head,
and an approximation of it for the similar pairs outside."""

import numpy as np
from threadpoolctl import threadpool_limits

from recsql.kernels.arrays import Flags, Floats, Longs
from recsql.kernels.sparse import group_rows
from recsql.runtime.threads import row_ranges
from recsql.stages.candidates import head
from recsql.stages.candidates.channel import MOST_LINKS, Channel, links_per_item
from recsql.stages.candidates.overlaps import Overlaps, positions

SAMPLED_WEIGHTS = 500_000
SIMILAR_SHARE = 0.3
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
    links = links_per_item(lengths)
    is_cut = links < min(MOST_LINKS, len(overlaps.head))

    with threadpool_limits(1):  # `algebra` spreads the work itself
        heads = [head.learn(overlap, penalty, rank) for overlap in overlaps.dense]
        kept = _strongest([each.weights for each in heads], links)
        # Weights from a rarely picked item are all small, but it needs some for a personal list.
        place = np.arange(len(rows)) - np.searchsorted(pairs.sources, pairs.sources)
        similar = inside & (place < SIMILAR_SHARE * links) if is_cut else inside
        kept[rows[similar], columns[similar]] = True
        rows, columns = np.divmod(np.flatnonzero(kept).astype(np.int32), len(kept))
        by_target = np.argsort(columns.astype(np.uint16), kind="stable")
        rows, columns = rows[by_target], columns[by_target]
        inner = [
            head.refitted(each, rows, columns) if is_cut else each.weights[rows, columns]
            for each in heads
        ]

    outside = np.flatnonzero(~inside)
    sources = np.concatenate([overlaps.head[rows], pairs.sources[outside]])
    targets = np.concatenate([overlaps.head[columns], pairs.targets[outside]])
    weights = []
    for signal, head_weights in enumerate(inner):
        outer = _tail_weights(overlaps, signal, penalty)
        _regress_on_head(outer, overlaps, signal, heads[signal], penalty)
        both = np.concatenate([head_weights, outer[outside]])
        indptr, linked, weight = group_rows(sources, targets, both, n_items)
        weights.append(weight)
    if len(weights) == 1:
        return Channel(indptr, linked, weights[0], weights[0][:0])
    share = picks / users / np.count_nonzero(overlaps.own[0])
    if share > SATURATED_SHARE and users >= FEWEST_SATURATED_USERS:
        weights[0][:] = 0
    return Channel(indptr, linked, *weights)


def _strongest(dense: list[Floats], links: int) -> Flags:
    """About that many weights a row. Popular items have larger weights, and so keep more."""
    size = len(dense[0])

    def strength(rows: slice) -> Floats:
        return np.sum([np.abs(weights[rows]) for weights in dense], axis=0)

    sample = strength(np.s_[:: 1 + size * size // SAMPLED_WEIGHTS])
    least = np.quantile(sample, 1 - links / size) if size > links else 0
    return np.concatenate([strength(slice(*rows)) > least for rows in row_ranges(size, 256)])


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


def _regress_on_head(
    weights: Floats, overlaps: Overlaps, signal: int, learnt: head.Head, penalty: float
) -> None:
    """Put better `weights` between head and tail, as the overlaps within the head are known.

    A tail item is regressed on the head items that it is paired with. The inverse behind a
    regression is symmetric, so that weight, rescaled, also serves for the link back.
    """
    pairs, own, overlap = overlaps.pairs, overlaps.own[signal], overlaps.pairs.overlap[signal]
    position = positions(overlaps.head, len(own))
    rows, columns = position[pairs.sources], position[pairs.targets]

    out = np.flatnonzero((rows >= 0) & (columns < 0))
    out = out[np.argsort(pairs.targets[out], kind="stable")]
    weights[out] = head.regressed(learnt, rows[out], pairs.targets[out], overlap[out])

    back = np.flatnonzero((rows < 0) & (columns >= 0))
    tail, heads = pairs.sources[back], columns[back]
    forward = head.regressed(learnt, heads, tail, overlap[back])
    explained = np.bincount(tail, forward * overlap[back], len(own))
    unexplained = np.maximum(own - explained, 0) + head.penalties(own, penalty)
    weights[back] = forward * learnt.unexplained[heads] / unexplained[tail]
