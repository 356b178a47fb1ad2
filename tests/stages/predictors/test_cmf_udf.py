import json

import duckdb
import numpy as np
import pytest

import recsql
from recsql.kernels.arrays import Triples
from recsql.stages.predictors import cmf
from recsql.stages.predictors.cmf import udf
from recsql.stages.predictors.cmf.coupling import find_neighbours
from recsql.stages.predictors.cmf.trainer import train_round
from recsql.stages.predictors.cmf.udf import register
from recsql.stages.training import Scale, Training, local_matrices
from tests.generated import fitted as fitted_database
from tests.generated import taste_groups

# Even users like even items, and odd users odd ones.
RATINGS = """
CREATE TABLE stars AS
SELECT 'u' || u AS user_id, i * 10 AS item_id, if((u + i) % 2 = 0, 5, 1) AS rating, u, i
FROM range(60) AS users(u), range(40) AS items(i)
WHERE (u * 7 + i * i) % 5 < 3
"""
PREDICT = """
SELECT u.baseline + u.bias + i.bias + list_dot_product(u.factors, i.factors)
FROM model AS u, model AS i WHERE u.user_id = ? AND i.item_id = ?
"""


@pytest.fixture
def con():
    with duckdb.connect() as con:
        register(con)
        con.execute(RATINGS)
        yield con


def predict(con, user, item):
    return con.execute(PREDICT, [user, item]).fetchall()[0][0]


@pytest.mark.parametrize("coupling", ["coupled", "ratings"])
def test_the_function_runs_the_predictor(con, coupling):
    ((model,),) = con.execute(
        "SELECT recsql_cmf_train(list(u - 5), list(i << 40), list(rating::DOUBLE), NULL, NULL, ?) "
        "FROM (FROM stars ORDER BY hash(u, i))",
        [f'{{"factors": 4, "seed": 3, "coupling": "{coupling}"}}'],
    ).fetchall()
    users, items, values = con.sql("SELECT u, i, rating FROM stars").fetchnumpy().values()
    ratings = Triples(np.int32(users), np.int32(items), np.float32(values))
    data = Training(*local_matrices(ratings, 60, 40), Scale(1, 5, 4), seed=3)
    options = cmf.Options(factors=4, coupling=coupling)
    neighbours = tuple(find_neighbours(data, options, side) for side in ("user", "item"))
    fitted = train_round(data, options, neighbours, None)

    assert model["baseline"] == fitted.offset
    assert [row["id"] for row in model["users"]] == list(range(-5, 55))
    np.testing.assert_array_equal([row["bias"] for row in model["users"]], fitted.user_bias)
    np.testing.assert_array_equal([row["factors"] for row in model["items"]], fitted.item_factors)


def test_both_rounds_of_a_fit_go_through_the_function(monkeypatch):
    calls, train = [], udf._train
    monkeypatch.setattr(udf, "_train", lambda *call: calls.append(call) or train(*call))
    fitted_database(taste_groups(), predictor="cmf")
    assert [(held.is_valid, start.is_valid) for *_, held, start, _ in calls] == [
        (True, False),
        (False, True),
    ]


def test_a_fit_gets_the_functions_error_as_it_was_raised():
    with pytest.raises(recsql.RecsqlError, match=r"^cmf diverged"):
        fitted_database(taste_groups(), predictor="cmf", learning_rate=10)


def test_sql_can_hold_ratings_out_and_go_on_from_a_model(con):
    train = "recsql_cmf_train(list(u), list(i), list(rating), NULL, NULL"
    con.execute(
        f"CREATE TABLE first AS SELECT {train}, NULL, "
        "(SELECT list({u: u, i: i, r: rating}) FROM stars WHERE u = i)) AS model "
        "FROM stars WHERE u <> i AND u < 50"
    )
    again = f"SELECT {train}, ?, NULL, (FROM first)) FROM stars"
    ((first,), (second,)) = con.execute(f"FROM first UNION ALL {again}", [None]).fetchall()
    before, after = (json.loads(model["training"])["steps"] for model in (first, second))
    assert before[-1][2] < 1 and after[:-4] == before
    assert (len(first["users"]), len(second["users"])) == (50, 60)
    with pytest.raises(duckdb.Error, match="does not have 3 factors"):
        con.execute(again, ['{"factors": 3}']).fetchall()


def test_each_group_of_a_query_gets_a_model(con):
    baselines = con.sql(
        "SELECT recsql_cmf_train(list(u), list(i), list(rating), NULL, NULL, NULL).baseline "
        "FROM stars GROUP BY rating ORDER BY rating"
    ).fetchall()
    assert baselines == [(1,), (5,)]


@pytest.mark.parametrize(("user_id", "item_id"), [("VARCHAR", "BIGINT"), ("BLOB", "SMALLINT")])
def test_the_macro_keeps_ids_and_learns_tastes(con, user_id, item_id):
    con.execute(
        f"CREATE VIEW typed AS SELECT user_id::{user_id} AS user_id, item_id::{item_id} AS item_id,"
        " rating, 1 AS settings, 2 AS ratings FROM stars, range(2);"
        "CREATE TABLE model AS FROM recsql_cmf('typed', settings := {factors: 6})"
    )
    shape = "SELECT side, count(*), max(len(factors)) FROM model GROUP BY side ORDER BY side"
    assert con.sql(shape).fetchall() == [("item", 40, 6), ("user", 60, 6)]
    assert [str(kind) for kind in con.table("model").types[1:3]] == [user_id, item_id]
    assert predict(con, "u0", 20) > 4 > 2 > predict(con, "u0", 30)


def test_similar_rows_place_a_user_and_an_item_without_ratings(con):
    con.execute("""
        CREATE TABLE alike_users AS
        FROM (VALUES ('new', 'u1', 9), ('u3', 'new', 8), ('new', 'u0', 1)) AS t(a, b, similarity);
        CREATE TABLE alike_items AS
        FROM (VALUES (0, 999, 0.5), (10, 999, -0.9), (30, 999, NULL)) AS t(a, b, similarity);
        CREATE TABLE model AS FROM recsql_cmf(
            'stars', user_similarity := 'alike_users', item_similarity := 'alike_items',
            settings := {neighbours: 2}
        )""")
    nearest_two = (9 * predict(con, "u1", 10) + 8 * predict(con, "u3", 10)) / 17
    assert predict(con, "new", 10) == pytest.approx(nearest_two, abs=1e-4)
    assert predict(con, "u2", 999) == pytest.approx(predict(con, "u2", 0), abs=1e-4)
    assert predict(con, "u2", 999) > 4 > 2 > predict(con, "new", 999)


def test_it_registers_twice_and_on_a_read_only_file(tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        con.execute(RATINGS)
    with duckdb.connect(tmp_path / "shop.duckdb", read_only=True) as con:
        register(con)
        register(con)
        assert con.sql("SELECT count(*) FROM recsql_cmf('stars')").fetchall() == [(100,)]


@pytest.mark.parametrize(
    ("lists", "settings", "message"),
    [
        ("[1, 2], [1], [4, 5]", None, "one length"),
        ("[], [], []", None, "not empty"),
        ("NULL, NULL, NULL", None, "not empty"),
        ("[1, NULL], [1, 2], [4, 5]", None, "needs ids and finite ratings"),
        ("[1, 2], [1, 2], [4, NULL]", None, "needs ids and finite ratings"),
        ("[1, 2], [1, 2], [4, 'inf'::FLOAT]", None, "needs ids and finite ratings"),
        ("[1, 1], [2, 2], [4, 5]", None, "average the repeats"),
        ("[1, 2], [1, 2], [4, 5]", "factors=2", "JSON object"),
        ("[1, 2], [1, 2], [4, 5]", '{"rank": 2}', "no setting rank"),
        ("[1, 2], [1, 2], [4, 5]", '{"factors": 0}', "factors must be"),
        ("[1, 2], [1, 2], [4, 5]", '{"learning_rate": 10}', "diverged"),
    ],
)
def test_bad_calls_say_what_is_wrong(con, lists, settings, message):
    with pytest.raises(duckdb.Error, match=message):
        con.execute(f"SELECT recsql_cmf_train({lists}, NULL, NULL, ?)", [settings]).fetchall()
