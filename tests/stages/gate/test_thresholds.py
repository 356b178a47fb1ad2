"""A floor must last when ratings come in bursts, from users who are easy or hard to please."""

import duckdb
import numpy as np
import polars as pl
import pytest

from recsql.runtime.sqlfiles import script
from recsql.stages.gate.options import GateOptions
from recsql.stages.gate.thresholds import build_grid, choose_thresholds
from tests.planted import STARS


def bursts(users, each, seed=0):
    rng = np.random.default_rng(seed)
    asker = np.repeat(np.arange(users), each)
    predicted = rng.uniform(2, 5, len(asker)).astype(np.float32)
    rating = predicted + rng.normal(0, 0.7, users)[asker] + rng.normal(0, 0.6, len(asker))
    columns = {"asker": asker, "predicted_rating": predicted, "rating": rating.round().clip(1, 5)}
    return pl.DataFrame(columns).with_columns(cluster_average=3.5)


@pytest.fixture(scope="module")
def choose():
    con = duckdb.connect()
    con.execute("CREATE SCHEMA recsql;" + script("macros/gate/install"))

    def chosen(scored, later=True, **options):
        con.register("scored", scored.to_arrow())
        build_grid(con, STARS)
        return choose_thresholds(con, GateOptions(gate="never", **options), later=later).alpha

    chosen.con = con
    return chosen


@pytest.mark.parametrize("floor", ["min_precision", "min_recall"])
def test_the_design_effect_is_the_jackknifes(choose, floor):
    scored = bursts(30, 50).sample(900, seed=0)
    choose(scored, **{floor: 0.5})
    passes, liked = pl.col("predicted_rating") >= 3.5, pl.col("rating") >= 4
    trials, hit = (passes, liked) if floor == "min_precision" else (liked, passes)
    users, hits = scored.filter(trials).select("asker", hit).to_numpy().T
    share = hits.mean()
    variance = sum((hits[users != user].mean() - share) ** 2 for user in set(users))
    query = "SELECT DISTINCT effect FROM evidence WHERE alpha = 3.5 AND beta = 3.5"
    expected = variance / (share * (1 - share) / len(hits))
    assert choose.con.sql(query).fetchall() == [(pytest.approx(expected),)]


def test_bursts_raise_the_threshold_only_among_later_ratings(choose):
    scored = bursts(30, 100)
    independent = choose(scored, later=False, min_precision=0.7)
    assert choose(scored, min_precision=0.7) > independent + 0.2
    strangers = scored.with_columns(asker=pl.row_index())
    assert choose(strangers, min_precision=0.7) == independent
    assert choose(scored) == choose(scored, later=False)


def test_one_users_ratings_promise_nothing(choose):
    with pytest.raises(duckdb.Error, match="no thresholds reach precision"):
        choose(bursts(1, 2000), min_precision=0.7)
