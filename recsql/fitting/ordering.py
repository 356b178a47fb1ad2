"""Choosing, on held-out ratings, how relevance, the chance of liking and the gate make a list."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.fitting.lists import shortlists
from recsql.fitting.rounds import Round
from recsql.fitting.settings import FitOptions
from recsql.kernels.arrays import Doubles
from recsql.runtime.sqlfiles import script
from recsql.stages.ordering.calibration import Chance
from recsql.store.database import registered

# If any change gains on the first sample, the larger one decides, since a fluke is costly.
SAMPLED_USERS = (500, 4000)
STANDARD_ERRORS = 2.0
# Where picks say little about liking, the chance of liking deserves more weight.
STRONG_POWER = 2.0
# Where few items are ever picked, the gate must not reach far past them for a harsh rater.
PAGE = 10
# A change must also be worth its oddity: this share of the nDCG.
LEAST_GAIN = 0.03


class Ordering(NamedTuple):
    """score = relevance · chance ^ chance_power. The gate reorders within each `page`, or all."""

    chance_power: float = 0.5
    page: int | None = None


def choose_ordering(
    scratch: Connection, model: str, first: Round, chance: Chance, options: FitOptions
) -> Ordering:
    """The usual ordering, with each change that raises nDCG@10 by more than noise."""
    for users in SAMPLED_USERS:
        best = _best_for_sample(scratch, model, first, chance, options, users)
        if best == Ordering():
            break
    return best


def _best_for_sample(
    scratch: Connection, model: str, first: Round, chance: Chance, options: FitOptions, users: int
) -> Ordering:
    best = Ordering()
    data, held_out = first.data, first.data.held_out
    assert data.scale is not None and held_out is not None and first.ranker is not None
    likes = held_out.values >= np.float32(data.scale.liked_from)
    likers = np.unique(held_out.users[likes & (data.by_user.counts[held_out.users] > 0)])
    sampled = np.zeros(data.n_users, bool)
    sampled[np.random.default_rng(data.seed).permutation(likers)[:users]] = True
    likes &= sampled[held_out.users]
    liked = pa.table({"user_id": held_out.users[likes], "item_id": held_out.items[likes]})
    with registered(
        scratch, "shortlists", shortlists(data, first.ranker, options.candidates, sampled)
    ):
        scratch.execute(script("queries/fitting/score_shortlists"), {"model": model})

    def ndcg(ordering: Ordering) -> Doubles:
        arguments = {"model": model} | chance._asdict() | ordering._asdict()
        return scratch.execute(script("queries/fitting/trial_ndcg"), arguments).fetchnumpy()["ndcg"]

    changes: list[dict] = [{"chance_power": STRONG_POWER}]
    if options.fills == "auto" and options.min_precision is None:
        changes.append({"page": PAGE})
    with registered(scratch, "liked", liked):
        scores = ndcg(best)
        for change in changes:
            trial = ndcg(best._replace(**change))
            gain = trial - scores
            noise = STANDARD_ERRORS * np.sqrt(np.sum(gain**2))
            if gain.sum() > max(noise, LEAST_GAIN * scores.sum()):
                best, scores = best._replace(**change), trial
    return best
