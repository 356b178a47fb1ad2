"""Files of format 1, from make_v1.py. What their own macros answer is the measure of all else."""

import signal
import subprocess
import sys
from compression import zstd
from pathlib import Path

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import recsql
from recsql.errors import DatabaseError, ModelError, RecsqlError
from recsql.store import inventory
from recsql.store.database import scalar
from tests.faults.harness import contents, run
from tests.stockcli import run_sql

KINDS = ["stars", "knn", "purchases", "in_place", "snapshot"]
VIEWS = "ratings users items item_titles thresholds metrics recommendations grid user_clusters"
QUICK = {"predictor": "bias", "clustering": "none"}


@pytest.fixture
def old(tmp_path):
    def unpack(kind):
        packed = Path(__file__).with_name(f"v1-{kind}.duckdb.zst").read_bytes()
        path = tmp_path / f"{kind}.duckdb"
        path.write_bytes(zstd.decompress(packed))
        return path

    return unpack


def ask(db, query):
    with duckdb.connect(db, read_only=True) as con:
        return con.sql(query).pl()


def version(db):
    return ask(db, "SELECT format_version FROM recsql.meta").item()


def answers(db):
    """Each view's rows, and every user's live list from each model."""
    with duckdb.connect(db, read_only=True) as con:
        views = [*VIEWS.split(), "staleness", "stale_users"]
        found = {view: con.sql(f"FROM recsql.{view}").pl() for view in views}
        for (model,) in con.sql("SELECT model FROM recsql.models").fetchall():
            lists = "FROM recsql.recommend_many('recsql.rating_rows', model := ?)"
            found[f"lists of {model}"] = con.sql(lists, params=[model]).pl()
        return found


def assert_same(found, expected):
    for name, rows in expected.items():
        keys = [column for column in rows.columns if not rows[column].dtype.is_float()]
        now = found[name].select(rows.columns)
        order = keys + [column for column in rows.columns if column not in keys]
        try:
            assert_frame_equal(now.sort(order), rows.sort(order), check_dtypes=False)
        except AssertionError as error:
            error.add_note(f"in {name}")
            raise


@pytest.mark.parametrize("kind", KINDS)
def test_it_answers_as_before_both_read_only_and_migrated(old, kind):
    db = old(kind)
    stored, before = db.read_bytes(), answers(db)
    lists = before["lists of default"]
    user = lists["user_id"][0]
    for expected_version in (1, 2):
        assert_same({"all": recsql.recommend(db)}, {"all": lists})
        assert_same({"one": recsql.recommend(db, user)}, {"one": lists.filter(user_id=user)})
        assert version(db) == expected_version
        assert (db.read_bytes() == stored) == (expected_version == 1)
        recsql.migrate(db)
    assert_same(answers(db), before)
    assert run_sql("1.5", db, f"SELECT count(*) FROM recsql.recommend('{user}');") == [(10,)]


def test_it_is_published_evaluated_and_reported_while_read_only(old, tmp_path):
    db = old("stars")
    before = answers(db)
    with duckdb.connect(db, read_only=True) as con:
        out = recsql.publish(con, tmp_path / "out.duckdb")
        assert len(recsql.evaluate(con, controls=False))
        recsql.report(con, tmp_path / "report.html")
    assert len(recsql.evaluate(out, metrics="rmse", predictor="bias", controls=False))
    assert (version(db), version(out)) == (1, 2)
    for name in ("users", "items"):
        del before[name]
    assert_same(answers(out), before)


def test_a_newer_call_says_what_to_do(old):
    db = old("purchases")
    with pytest.raises(RecsqlError, match="recsql migrate"):
        recsql.buy_again(db, 3)
    assert run("migrate purchases.duckdb", db.parent).returncode == 0
    assert version(db) == 2


def test_the_first_write_migrates_and_one_that_fails_does_not(old):
    db = old("stars")
    before, ratings = contents(db), ask(db, "FROM recsql.ratings ORDER BY ALL")
    with pytest.raises(ModelError):
        recsql.drop_model(db, "nobody")
    assert contents(db) == before
    new = pl.DataFrame({"user_id": [99], "item_id": 1, "rating": 5})
    recsql.load(db, new, append=True)
    assert version(db) == 2
    assert ask(db, "FROM recsql.ratings WHERE user_id < 99 ORDER BY ALL").equals(ratings)


def test_an_erased_user_stays_out_and_unpublished(old, tmp_path):
    db = old("in_place")
    with pytest.raises(ModelError, match="an erased user"):
        recsql.publish(db, tmp_path / "out.duckdb")
    assert recsql.fit(db, **QUICK).users == 49
    assert ask(db, "FROM recsql.erased_users").rows() == [("7",)]
    recsql.publish(db, tmp_path / "out.duckdb")


@pytest.mark.parametrize(("role", "table"), [("ratings", "reviews"), ("items", "products")])
def test_a_lost_source_can_still_be_replaced(old, role, table):
    db = old("in_place")
    with duckdb.connect(db) as con:
        con.execute(f"ALTER TABLE {table} RENAME TO renamed")
    for call in (recsql.migrate, recsql.fit):
        with pytest.raises(DatabaseError, match=f"the {role} are read from"):
            call(db)
    recsql.load(db, **{role: "renamed"}, replace=True)
    assert (version(db), len(recsql.recommend(db, 3))) == (2, 10)


@pytest.mark.parametrize("migrated", [False, True])
@pytest.mark.parametrize("kind", ["in_place", "snapshot"])
def test_uninstalling_leaves_nothing(old, kind, migrated):
    with duckdb.connect(old(kind)) as con:
        if migrated:
            recsql.migrate(con)
        recsql.uninstall(con)
        assert inventory.entries(con) == []
        assert scalar(con, "SELECT count(*) FROM duckdb_tables()") == 3 * (kind == "in_place")


@pytest.mark.parametrize("step", ["formats.create_rating_rows", "formats.migrate"])
def test_a_kill_during_the_migration_leaves_the_old_file(old, step):
    db = old("stars")
    before = contents(db)
    code = f"""if True:
        import os, signal, sys, recsql
        from recsql.store import formats
        step = {step}
        {step} = lambda *given: (step(*given), os.kill(os.getpid(), signal.SIGKILL))
        recsql.migrate(sys.argv[1])
    """
    assert subprocess.run([sys.executable, "-c", code, db]).returncode == -signal.SIGKILL
    assert (version(db), contents(db)) == (1, before)
    recsql.migrate(db)
    assert (version(db), len(recsql.recommend(db, 3))) == (2, 10)
