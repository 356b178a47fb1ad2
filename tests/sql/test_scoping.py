"""No public macro takes a caller's column or table for its own, or reads the wrong database."""

import shutil

import duckdb
import pytest

import recsql
from tests.shopfile import shop_fixture  # noqa: F401

TABLES = """
    CREATE TEMP TABLE few AS FROM recsql.ratings WHERE user_id <= 30 AND item_id <= 90 ORDER BY ALL;
    CREATE TEMP TABLE segments AS SELECT DISTINCT user_id, user_id % 2 AS cluster FROM few;
    CREATE TEMP TABLE judged AS
    SELECT *, 1 + item_id % 9 / 2 AS predicted_rating, 1 + user_id % 5 AS cluster_average FROM few;
    CREATE TEMP TABLE cells AS FROM recsql.threshold_grid('judged', step := 1);
    CREATE TEMP TABLE rule AS SELECT 4.5 AS alpha, 3 AS beta, 3 AS gamma;
    CREATE TEMP TABLE held AS
    SELECT range AS id, unnest(['a', 'b']) AS attribute, unnest([range % 2, range % 3]) AS value
    FROM range(7);
"""
LISTS = {"n": 3, "model": "'plain'", "deny": [93], "alpha": 4.5, "beta": 3.0, "gamma": 3.5}
# For each macro: its table arguments, and the values that a caller can give as columns.
CALLS = {
    "best_thresholds": ("'cells'", {"objective": "'f1'", "min_recall": 0.1, "standard_errors": 1}),
    "best_users": ("", {"item": 7, "n": 3, "model": "'plain'"}),
    "bought_together": ("", {"item": 7, "n": 3, "model": "'plain'", "deny": [9]}),
    "buy_again": ("", {"user": 42, "n": 3, "model": "'plain'", "deny": [9]}),
    "buy_again_many": ("'segments'", {"n": 3, "model": "'plain'", "deny": [9]}),
    "cluster_item_avg": ("'few', 'segments'", {"shrinkage": 2}),
    "coupled_similarity": ("'held'", {}),
    "explain": ("", {"user": 42, "item": 93, "n": 2, "model": "'plain'"}),
    "gated_lists": ("'judged', 'rule'", {"n": 2, "fill": True}),
    "help": ("", {"topic": "'pcc'"}),
    "inter_coupled_similarity": ("'held'", {}),
    "intra_coupled_similarity": ("'held'", {}),
    "item_pcc": ("'few'", {"min_common": 3}),
    "knn_predict": ("'few', 'few'", {"side": "'user'", "form": "'paper'", "neighbours": 4}),
    "predict": ("", {"user": 42, "item": 7, "model": "'plain'"}),
    "prediction": ("", {"user": 42, "item": 7, "model": "'plain'"}),
    "recommend": ("", {"user": 42, **LISTS}),
    "recommend_basket": ("", {"items": [1, 2], **LISTS}),
    "recommend_many": ("'segments'", LISTS),
    "rerank": ("'few'", {"model": "'plain'", "deny": [9]}),
    "score": ("'few'", {"model": "'plain'"}),
    "similar_items": ("", {"item": 7, "n": 3, "model": "'plain'", "deny": [9]}),
    "similar_users": ("", {"user": 42, "n": 3, "model": "'plain'"}),
    "stored_list": ("", {"user": 42, "n": 3, "model": "'plain'"}),
    "threshold_grid": ("'judged'", {"liked_from": 3, "low": 2, "high": 4, "step": 0.5}),
    "trending": ("", {"n": 3, "model": "'plain'", "order_by": "'growth'", "deny": [9]}),
    "user_pcc": ("'few'", {"min_common": 3}),
}
READ_A_MODEL = [name for name, (_, values) in CALLS.items() if "model" in values]
CLASHES = """
    user_id item_id model n rating alpha beta gamma rank score cluster title id value a b pcc
    user_no item_no ratings weight common average recall tp low high predicted_rating name
""".split()  # noqa: SIM905


def call(macro, values, prefix=""):
    arguments = [CALLS[macro][0], *(f"{name} := {value}" for name, value in values.items())]
    return f"{prefix}recsql.{macro}({', '.join(filter(None, arguments))})"


def rows(con, query):
    found = con.execute(query).fetchall()
    return sorted(repr([round(v, 5) if isinstance(v, float) else v for v in row]) for row in found)


@pytest.fixture(scope="module")
def con(shop):
    with duckdb.connect(shop, read_only=True) as con:
        yield con.execute(TABLES)


def test_every_public_table_macro_is_tried(con):
    public = con.sql("SELECT name FROM recsql.help() WHERE kind = 'table macro'").fetchall()
    assert {name for (name,) in public} == {*CALLS, "fit", "evaluate"}


@pytest.mark.parametrize("naming", ["as the parameters", "as inner columns"])
@pytest.mark.parametrize("macro", CALLS)
def test_arguments_from_clashing_columns_give_what_constants_give(con, macro, naming):
    values = CALLS[macro][1]
    names = dict(zip(values, values if naming == "as the parameters" else CLASHES, strict=False))
    if names.get("user") == "user":  # in any subquery, DuckDB reads a bare `user` as current_user
        names["user"] = "user_id"
    columns = dict.fromkeys(CLASHES, 1) | {names[name]: value for name, value in values.items()}
    caller = ", ".join(f'{value} AS "{name}"' for name, value in columns.items())
    con.execute(f"CREATE OR REPLACE TEMP TABLE caller AS SELECT {caller} FROM range(2)")
    lateral = call(macro, {name: f'"{column}"' for name, column in names.items()})
    expected = rows(con, f"FROM {call(macro, values)}")
    assert expected
    assert rows(con, f"SELECT m.* FROM caller, {lateral} AS m") == sorted(expected * 2)


def test_the_gate_takes_swapped_columns_as_given(con):
    found = con.sql("""
        SELECT recsql.gate(alpha, beta, gamma, predicted_rating, cluster_average)
        FROM (VALUES (3.8, 4.3, 4.5, 3.5, 3.0), (3.8, 2.0, 4.5, 3.5, 3.0))
            AS t (alpha, beta, gamma, predicted_rating, cluster_average)
    """).fetchall()
    assert found == [(True,), (False,)]


@pytest.fixture(scope="module")
def attached(shop, tmp_path_factory):
    """A database with models of the same names, and the shop attached as z."""
    copy = shutil.copyfile(shop, tmp_path_factory.mktemp("scoping") / "z.duckdb")
    with recsql.connect() as con:
        con.execute(f"ATTACH '{copy}' AS z (READ_ONLY)")
        con.execute("CREATE TABLE reviews AS FROM z.reviews WHERE customer_id % 3 = 0")
        recsql.load(con, ratings="reviews")
        recsql.fit(con, "plain", predictor="bias", clusters=2)
        yield con.execute(TABLES.replace("recsql.ratings", "z.recsql.ratings"))


@pytest.mark.parametrize("macro", [name for name in CALLS if name != "help"])
def test_an_attached_macro_is_right_or_an_error_until_use(con, attached, macro):
    values = CALLS[macro][1]
    expected = rows(con, f"FROM {call(macro, values)}")
    attached.execute("USE memory")
    if macro == "stored_list":  # no rows means "ask live", and that is an error
        assert not rows(attached, f"FROM {call(macro, values, 'z.')}")
        attached.execute("USE z")
    elif macro in READ_A_MODEL:
        for columns in ("*", "count(*)"):
            with pytest.raises(duckdb.Error, match="USE that database"):
                rows(attached, f"SELECT {columns} FROM {call(macro, values, 'z.')}")
        attached.execute("USE z")
    assert rows(attached, f"FROM {call(macro, values, 'z.')}") == expected


@pytest.mark.parametrize("macro", ["fit", "evaluate"])
def test_an_attached_job_does_not_run_on_the_callers_database(attached, macro):
    with pytest.raises(duckdb.Error, match="USE that database"):
        rows(attached.execute("USE memory"), f"FROM z.recsql.{macro}()")


def test_help_says_which_database_holds_each_object(attached):
    found = attached.execute(
        "USE memory; SELECT database FROM z.recsql.help('frontier')"
    ).fetchall()
    assert found == [("memory",), ("z",)]
