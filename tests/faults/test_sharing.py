"""Other processes, connections and transactions on the same database."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import recsql
from recsql.errors import DatabaseError, ModelError, OptionError
from tests.faults.harness import contents, held, refusal
from tests.generated import taste_groups

QUICK = {"predictor": "bias", "clustering": "none"}


def test_a_second_writer_is_told_who_holds_the_file(db, folder):
    before = contents(db)
    with held(db, read_only=False) as writer:
        for line in ("load a.duckdb --ratings ratings.csv --append", "recommend a.duckdb 1"):
            message = refusal(line, folder)
            assert "a.duckdb is open for writing in" in message and f"PID {writer.pid}" in message
    assert contents(db) == before


def test_a_reader_blocks_a_writer_but_no_other_reader(db, folder):
    with held(db, read_only=True) as reader:
        message = refusal("drop-model a.duckdb default", folder)
        assert f"PID {reader.pid}" in message and "recsql publish" in message
        assert len(recsql.recommend(db, 1)) == 10


def test_a_file_that_this_process_has_open_is_shared_and_stays_locked(db, folder):
    with duckdb.connect(db) as con:
        settings = con.sql("FROM duckdb_settings()").fetchall()
        recsql.fit(db, "second", threads=1, **QUICK)
        assert len(recsql.recommend(db, 1, model="second")) == 10
        assert len(recsql.models(con)) == 2
        assert con.sql("FROM duckdb_settings()").fetchall() == settings
        assert "open for writing" in refusal("recommend a.duckdb 1", folder)


@pytest.mark.parametrize("attached", [False, True])
def test_a_file_that_cannot_be_shared_stays_locked(attached, db, folder):
    with duckdb.connect(":memory:" if attached else db, config={"threads": 1}) as con:
        if attached:
            con.execute(f"ATTACH '{db}'")
        with pytest.raises(DatabaseError, match="pass that connection"):
            recsql.recommend(db, 1)
        assert "open for writing" in refusal("recommend a.duckdb 1", folder)


def test_threads_may_ask_one_path_at_once(db):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda user: len(recsql.recommend(db, user)), range(16))) == {10}


def test_a_read_only_connection(db):
    with duckdb.connect(db, read_only=True) as con:
        for given in (con, db):
            with pytest.raises(DatabaseError, match="is open read-only"):
                recsql.fit(given)
        assert len(recsql.recommend(con, 1)) == 10


def test_a_closed_connection(db):
    con = duckdb.connect(db)
    con.close()
    with pytest.raises(DatabaseError, match="the connection is closed"):
        recsql.recommend(con, 1)


def test_two_connections_that_change_the_same_rows(db):
    with duckdb.connect(db) as first, first.cursor() as second:
        first.begin()
        recsql.drop_model(first, "default")
        for work in (
            lambda: recsql.drop_model(second, "default"),
            lambda: recsql.fit(second, **QUICK),
        ):
            with pytest.raises(DatabaseError, match="another connection is changing"):
                work()


def test_work_joins_the_transaction_of_its_caller(db):
    before = contents(db)
    with duckdb.connect(db) as con:
        con.begin()
        con.execute("INSERT INTO orders VALUES (-1)")
        recsql.fit(con, "second", **QUICK)
        assert len(recsql.models(con)) == 2
        con.rollback()
    assert contents(db) == before


def test_half_of_a_failed_load_cannot_be_committed(db):
    before = contents(db)
    ratings = taste_groups(seed=2)
    with duckdb.connect(db) as con:
        con.begin()
        with pytest.raises(recsql.RecsqlError, match="roll it back"):
            recsql.load(con, ratings=ratings, items=ratings.select("rating"), replace=True)
        with pytest.raises(DatabaseError, match="roll it back"):
            recsql.recommend(con, 1)
        con.commit()
    assert contents(db) == before


@pytest.mark.parametrize(
    ("options", "kind", "text"),
    [
        ({"order_by": "age"}, OptionError, "order_by must be 'relevance' or 'rating'"),
        ({"model": "File too large"}, ModelError, 'no model is named "File too large"'),
    ],
)
def test_complaints_of_the_macros_keep_their_text(options, kind, text, db):
    with pytest.raises(kind, match=f"^{text}"):
        recsql.recommend(db, 1, **options)
