"""The links that are stored: the strongest within the head, and the similar pairs outside it."""

import numpy as np

from recsql.kernels.arrays import Flags, Floats, Ints
from recsql.stages.candidates import head
from recsql.stages.candidates.algebra import product
from recsql.stages.candidates.overlaps import Overlaps, positions
from recsql.stages.candidates.settings import Settings

HEAD_LINKS = 200
SAMPLED_WEIGHTS = 500_000


def links(overlaps: Overlaps, settings: Settings) -> tuple[Ints, Ints, Floats]:
    """The source and the target of every link, and its weight for each signal."""
    pairs, signals = overlaps.pairs, len(overlaps.own)
    position = positions(overlaps.head, overlaps.own.shape[1])
    rows, columns = position[pairs.sources], position[pairs.targets]
    inside = (rows >= 0) & (columns >= 0)

    mix = settings.mix(signals)
    dense = [_head_weights(*signal, settings) for signal in zip(overlaps.dense, mix, strict=True)]
    kept = _strongest(dense)
    # Weights from a rarely rated item are all small, but it needs some to give a personal list.
    kept[rows[inside], columns[inside]] = True
    cells = np.flatnonzero(kept)
    rows, columns = np.divmod(cells, len(kept))

    outside = np.flatnonzero(~inside)
    weights = np.empty((signals, len(cells) + len(outside)), np.float32)
    for signal, share in enumerate(mix.sum(axis=1)):
        tail = share * _tail_weights(overlaps, signal, settings.penalty)[outside]
        weights[signal] = np.concatenate([dense[signal].take(cells), tail])
    sources = np.concatenate([overlaps.head[rows], pairs.sources[outside]])
    return sources, np.concatenate([overlaps.head[columns], pairs.targets[outside]]), weights


def _head_weights(overlap: Floats, mix: Floats, settings: Settings) -> Floats:
    regression_share, taste_share = mix
    weights = head.regression(overlap, settings.penalty)
    weights *= regression_share
    if taste_share:
        left, right = head.tastes(overlap, settings.penalty, int(settings.rank))
        weights += product(taste_share * left, right)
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
