import duckdb
import numpy as np
import pytest

import recsql
from recsql.fitting.reading import numbering, read_training
from recsql.fitting.splitting import first_round_split, rule_of
from recsql.kernels.arrays import joined
from recsql.stages import holding_out
from tests.logs import everything


def training(log):
    con = duckdb.connect()
    recsql.load(con, log)
    with numbering(con):
        return read_training(con, None, 0, with_log=True)


def steps_of(log):
    return joined((shard.rows(), shard.step) for shard in log.events.shards())


@pytest.mark.parametrize("clock", ["rated_at", "sequence"])
def test_a_first_round_sees_only_earlier_steps_and_never_half_of_one(clock):
    data = training(everything(0, clock, False).drop_nulls(clock))
    rule = rule_of(data)
    users, steps = steps_of(holding_out.before(data.log, rule))
    lessons = holding_out.lessons(data.log, rule)
    assert 0.8 < len(steps) / data.log.n_events < 0.97 and len(lessons.cut) > 10
    for user, start, cut, stop in zip(*lessons[1:], strict=True):
        first_wanted = lessons.events.step[cut:stop].min()
        assert np.all(lessons.events.step[start:cut] < first_wanted)
        assert np.all((steps if clock == "rated_at" else steps[users == user]) < first_wanted)


@pytest.mark.parametrize("clock", ["rated_at", None])
def test_the_predictor_never_sees_a_rating_that_the_order_is_taught_on(clock):
    data = training(everything(0, clock, True))
    split = first_round_split(data)
    seen = np.concatenate([s.rows().astype(int) << 32 | s.columns for s in split.by_user.shards()])
    assert split.n_ratings + len(split.held_out.users) == data.n_ratings > split.n_ratings
    assert not np.isin(holding_out.held_out_pairs(data.log, rule_of(data)), seen).any()
