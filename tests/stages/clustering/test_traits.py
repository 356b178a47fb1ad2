import numpy as np
import polars as pl
import pytest

import recsql
from recsql.stages.clustering.traits import store_traits
from tests.generated import taste_groups

USERS = np.arange(300)


@pytest.fixture(scope="module")
def con():
    with recsql.connect() as con:
        recsql.load(con, ratings=taste_groups())
        recsql.fit(con, predictor="bias", clusters=4)
        con.execute("UPDATE recsql.model_users SET cluster = user_id % 4")
        yield con


def traits(con, **columns):
    con.from_arrow(pl.DataFrame({"user_id": USERS, **columns}).to_arrow()).create_view("frame")
    con.execute("CREATE OR REPLACE TABLE people AS FROM frame")
    recsql.load(con, users="people")
    store_traits(con, "default")
    return con.sql(
        "SELECT cluster, attribute, value, share, overall_share FROM recsql.cluster_traits"
    ).fetchall()


def test_a_planted_trait_is_found_and_spelt_out(con):
    job = np.where(USERS % 4 == 2, "cook", np.where(USERS // 4 % 2, "clerk", "nurse"))
    found = traits(con, job=job, town=np.where(USERS // 8 % 2, "Ayr", "Ely"))
    assert [row for row in found if row[0] == 2] == [(2, "job", "cook", 1.0, 0.25)]
    assert {row[1] for row in found} == {"job"}
    text = con.sql("SELECT traits FROM recsql.clusters WHERE cluster = 2").fetchall()
    assert text == [("job: cook (100% against 25%)",)]


def test_unrelated_attributes_seldom_give_a_trait(con):
    draws = [np.random.default_rng(seed).integers(0, [2, 8, 20], (300, 3)) for seed in range(10)]
    found = [traits(con, **{f"c{k}": draw[:, k] for k in range(3)}) for draw in draws]
    assert sum(map(bool, found)) <= 2


def test_a_value_of_a_few_users_is_no_trait(con):
    assert traits(con, job=np.where(np.isin(USERS, [0, 4, 8, 12]), "spy", "clerk")) == []
