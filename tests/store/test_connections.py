"""No answer depends on the caller's connection, and the caller gets it back as it was."""

import shutil
from datetime import datetime

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from recsql.errors import RecsqlError
from tests.generated import dated_orders
from tests.stockcli import VERSIONS, CliError, run_sql

STATES = {
    "time": "SET TimeZone = 'America/Los_Angeles'; SET Calendar = 'japanese'",
    "order": """SET default_order = 'DESC'; SET SESSION default_null_order = 'NULLS_FIRST';
        SET preserve_insertion_order = false; SET default_collation = 'nocase'""",
    "arithmetic": """SET integer_division = true; SET ieee_floating_point_ops = false;
        SET disable_timestamptz_casts = true; SET errors_as_json = true""",
    "arrow": """SET arrow_lossless_conversion = true; SET arrow_output_version = '1.4';
        SET arrow_output_list_view = true; SET arrow_large_buffer_size = true""",
    "other tables": """CREATE TEMP TABLE orders AS FROM orders LIMIT 9;
        CREATE TEMP VIEW products AS SELECT 1 AS x;
        CREATE SCHEMA mine; CREATE TABLE mine.events (x INT); CREATE TABLE mine.model_info (x INT);
        SET search_path = 'mine,main';
        ATTACH '@folder/copy.duckdb'; DELETE FROM copy.orders;
        DELETE FROM copy.recsql.model_links""",
}
SETTINGS = "SELECT name, value FROM duckdb_settings() ORDER BY name ASC"
QUICK = {"predictor": "bias", "clusters": 2}
PAIRS = pl.DataFrame({"user_id": [3, 1, 2, 1], "item_id": ["a7", "A2", "a2", "a9"]})
QUESTIONS = {
    "recommend": lambda con: pl.concat(
        [recsql.recommend(con, 3), recsql.recommend(con, [4, 2], where="size > 1", n=30)]
    ),
    "recommend_batches": lambda con: pl.concat(recsql.recommend_batches(con)),
    "recommend_basket": lambda con: recsql.recommend_basket(con, ["a2", "A7"], in_order=True),
    "buy_again": lambda con: recsql.buy_again(con, 3),
    "predict": lambda con: recsql.predict(con, PAIRS),
    "rerank": lambda con: recsql.rerank(con, PAIRS),
    "explain": lambda con: recsql.explain(con, 3, "a7"),
    "similar_items": lambda con: recsql.similar_items(con, "a7"),
    "similar_users": lambda con: recsql.similar_users(con, 3),
    "best_users": lambda con: recsql.best_users(con, "a7"),
    "trending": recsql.trending,
    "bought_together": lambda con: recsql.bought_together(con, "a7"),
    "models": lambda con: recsql.models(con).drop("fitted_at"),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Times have a zone, and the ids a7 and A7 differ only in case."""
    path = tmp_path_factory.mktemp("connections") / "shop.duckdb"
    with recsql.connect(path) as con:
        con.from_arrow(dated_orders(users=40, items=30).to_arrow()).create("raw")
        con.execute("""
            CREATE MACRO code(k) AS if(k % 2 = 0, 'a', 'A') || k // 2;
            CREATE TABLE orders AS
            SELECT user_id, code(item_id) AS item_id, 1 + (user_id * item_id) % 5 AS rating,
                make_timestamptz(epoch_us(rated_at - INTERVAL 11 HOURS)) AS rated_at
            FROM raw;
            CREATE TABLE products AS
            SELECT code(k) AS item_id, 'Tea ' || k AS title, k % 3 AS size FROM range(30) AS t (k)
        """)
        recsql.load(con, "orders", items="products")
        recsql.fit(con, **QUICK)
    return path


def connected(shop, folder, *states):
    folder.mkdir()
    shutil.copyfile(shop, folder / "copy.duckdb")
    con = duckdb.connect(shutil.copyfile(shop, folder / "shop.duckdb"))
    for state in states:
        con.execute(STATES[state].replace("@folder", str(folder)))
    return con


def jobs(con, folder):
    """What each of the other public calls makes. Loading reads a file, which nothing can hide."""
    made = {"fit": recsql.fit(con, "second", **QUICK).f1}
    made["lists"] = recsql.recommend(con, model="second")
    made["evaluate"] = recsql.evaluate(con, cutoff=datetime(2024, 4, 1), controls=False)
    made["search"] = recsql.search(con, "third", "bias", trials=2, clustering="none").select("rmse")
    made["publish"] = recsql.recommend(recsql.publish(con, folder / "out.duckdb"), n=25)
    made["erase_user"] = recsql.erase_user(con, 3).ratings
    recsql.drop_model(con, "second")
    recsql.migrate(con)
    (folder / "log.csv").write_text("user,item,rating,time\n1,a1,5,2024-03-10 02:30\n2,A1,2,")
    recsql.load(con, folder / "log.csv", replace=True)
    made["load"] = sorted(con.execute("FROM recsql.ratings").fetchall())
    recsql.uninstall(con, delete_ratings=True)
    return made


def assert_same(found, expected):
    for name, value in expected.items():
        if isinstance(value, pl.DataFrame):
            assert len(value), name
            try:
                assert_frame_equal(found[name], value)
            except AssertionError as error:
                error.add_note(f"in {name}")
                raise
        else:
            assert found[name] == value, name


@pytest.fixture(scope="module")
def usual_answers(shop):
    return {name: ask(shop) for name, ask in QUESTIONS.items()}


def test_no_public_call_is_left_out():
    called = {*QUESTIONS, *jobs.__code__.co_names, "RecsqlError", "connect", "report"}
    assert set(recsql.__all__) <= called


@pytest.mark.parametrize("state", STATES)
def test_each_question_has_the_same_answer(shop, usual_answers, state, tmp_path):
    with connected(shop, tmp_path / "odd", state) as con:
        before = con.execute(SETTINGS).fetchall()
        assert_same({name: ask(con) for name, ask in QUESTIONS.items()}, usual_answers)
        assert con.execute(SETTINGS).fetchall() == before


def test_each_job_has_the_same_outcome(shop, tmp_path):
    with connected(shop, tmp_path / "usual") as con:
        expected = jobs(con, tmp_path / "usual")
    with connected(shop, tmp_path / "odd", *reversed(STATES)) as con:
        before = con.execute(SETTINGS).fetchall()
        recsql.report(con, tmp_path / "report.html")
        assert_same(jobs(con, tmp_path / "odd"), expected)
        assert con.execute(SETTINGS).fetchall() == before


@pytest.mark.parametrize("state", ["time", "order", "other tables"])
def test_stored_sql_alone_has_the_same_answers(shop, state, tmp_path):
    calls = ["recommend(3)", "recommend_basket(['a2'])", "buy_again(3)", "trending()"]
    calls += ["similar_items('a7')", "similar_users(3)", "best_users('a7')", "explain(3, 'a7')"]
    calls += ["bought_together('a7')", "stored_list(3)"]
    found = []
    for name, states in {"usual": (), "odd": (state,)}.items():
        with connected(shop, tmp_path / name, *states) as con:
            con.execute("RESET default_collation")  # it says which of the caller's ids are equal
            found.append({call: con.sql(f"FROM recsql.{call}").pl() for call in calls})
    assert_same(*found)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_filter_table_with_no_item_id_is_named_as_the_cause(shop, version):
    among = "FROM recsql.recommend(3, among := '{}');".format
    assert run_sql(version, shop, among("products"))
    with pytest.raises(CliError, match="among needs a table with a column item_id"):
        run_sql(version, shop, among("recsql.models"))


def test_settings_come_back_after_a_failure_in_the_callers_transaction(shop, tmp_path):
    with connected(shop, tmp_path / "odd", "time", "order") as con:
        before = con.execute(SETTINGS).fetchall()
        con.begin()
        with pytest.raises(RecsqlError):
            recsql.drop_model(con, "nobody")
        with pytest.raises(duckdb.TransactionException):
            con.execute("SELECT 1")
        con.rollback()
        assert con.execute(SETTINGS).fetchall() == before
        con.cursor().execute("SET default_order = 'ASC'")
        assert con.execute("FROM range(2) ORDER BY 1").fetchall() == [(0,), (1,)]


def test_a_locked_configuration_serves_in_any_time_zone(shop, usual_answers, tmp_path):
    with connected(shop, tmp_path / "odd") as con:
        con.execute("SET TimeZone = 'Asia/Tokyo'; SET lock_configuration = true")
        assert_frame_equal(recsql.buy_again(con, 3), usual_answers["buy_again"])


def test_a_wrapper_that_passes_calls_on_is_taken_for_its_connection(shop, usual_answers):
    class Wrapper:
        def __getattr__(self, name):
            return getattr(con, name)

    with duckdb.connect(shop, read_only=True) as con:
        assert_frame_equal(recsql.trending(Wrapper()), usual_answers["trending"])
