"""What a fit's first round learns from, and what it holds out."""

from dataclasses import replace

from recsql.kernels.arrays import Triples
from recsql.kernels.sparse import drawn
from recsql.stages import holding_out
from recsql.stages.holding_out import MOST_HELD_OUT, Rule, held_out_share
from recsql.stages.training import Training

FEWEST_TO_TUNE = 100


def rule_of(data: Training) -> Rule | None:
    """None if there are too few events to hold any out."""
    assert data.log is not None
    if data.log.n_events < FEWEST_TO_TUNE:
        return None
    return holding_out.rule_for(data.log, data.n_ratings if data.scale else 0, data.seed)


def first_round_split(data: Training) -> Training | None:
    """The ratings with the latest held out, or with no order a random part. None if too few.

    `data` must have been read with its log.
    """
    rule = rule_of(data)
    if data.scale is None or data.log is None or rule is None or data.n_ratings < FEWEST_TO_TUNE:
        return None
    if not rule.is_random:
        split = data.hold_out_pairs(holding_out.held_out_pairs(data.log, rule))
        # Where stars and purchases share a log, the stars may all be on one side of its cutoff.
        if (
            0.01 * min(data.n_ratings, MOST_HELD_OUT)
            < data.n_ratings - split.n_ratings
            <= data.n_ratings / 2
        ):
            assert split.held_out is not None
            latest = _at_most(split.held_out, MOST_HELD_OUT, data.seed)
            return replace(split, held_out=latest, held_out_later=True)
    return data.hold_out(held_out_share(data.n_ratings))


def _at_most(ratings: Triples, most: int, seed: int) -> Triples:
    kept = drawn(ratings.users, ratings.items, min(most / len(ratings.users), 1.0), seed)
    return Triples(ratings.users[kept], ratings.items[kept], ratings.values[kept])
