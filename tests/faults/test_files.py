"""Paths and files that are not what recsql needs."""

import os
import shutil
import sqlite3
from contextlib import closing

import duckdb
import pytest

import recsql
from recsql.errors import DatabaseError, InputError
from recsql.store import database
from tests.faults.harness import contents, held, refusal, run


def sqlite_file(path):
    with closing(sqlite3.connect(path)) as con:
        con.execute("CREATE TABLE ratings (a)")


NOT_DATABASES = {
    "notes.duckdb": lambda path: path.write_text("Some words.\n" * 2000),
    "table.csv": lambda path: path.write_text("user_id,item_id,rating\n1,2,3\n"),
    "table.parquet": lambda path: duckdb.sql("SELECT 1").write_parquet(str(path)),
    "shop.db": sqlite_file,
    "empty.duckdb": lambda path: path.touch(),
    "folder.duckdb": lambda path: path.mkdir(),
    "pipe.duckdb": os.mkfifo,
}


@pytest.mark.parametrize("name", NOT_DATABASES)
def test_a_file_that_is_no_database_is_refused_and_left_alone(name, folder):
    path = folder / name
    NOT_DATABASES[name](path)
    before = path.stat().st_mtime_ns, sorted(folder.iterdir())
    assert f"{name} is not a DuckDB database" in refusal(f"recommend {name} 1", folder)
    with pytest.raises(DatabaseError, match="is not a DuckDB database"):
        recsql.load(path, ratings=folder / "ratings.csv")
    assert (path.stat().st_mtime_ns, sorted(folder.iterdir())) == before


@pytest.mark.parametrize("name", ["shop.csv", "shop", 'it\'s "ours"; --?.db'])
def test_a_database_may_have_any_name(name, db):
    assert len(recsql.recommend(db.rename(db.with_name(name)), 1)) == 10


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: whole[:5000],
        lambda whole: whole[: len(whole) // 3],
        lambda whole: whole[:12288] + whole[12288:].replace(b"user_id", b"USER_ID"),
    ],
    ids=["cut in the header", "cut short", "changed bytes"],
)
def test_a_damaged_file(damage, db, folder):
    db.write_bytes(damaged := damage(db.read_bytes()))
    assert "a.duckdb is damaged" in refusal("recommend a.duckdb 1", folder)
    with pytest.raises(DatabaseError, match="is damaged"):
        recsql.fit(db)
    assert db.read_bytes() == damaged


def test_a_newer_format_version(db, folder):
    with duckdb.connect(db) as con:
        con.execute("UPDATE recsql.meta SET format_version = 99")
    before = contents(db)
    assert "format version 99" in refusal("recommend a.duckdb 1", folder)
    for work in (recsql.fit, recsql.uninstall, lambda db: recsql.load(db, items="orders")):
        with pytest.raises(DatabaseError, match="upgrade recsql"):
            work(db)
    assert contents(db) == before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("recommend b.duckdb 1", "b.duckdb does not exist"),
        ("drop-model b.duckdb default", "b.duckdb does not exist"),
        ("publish b.duckdb out.duckdb", "b.duckdb does not exist"),
        ("fit b.duckdb", "b.duckdb does not exist"),
        ("load b.duckdb --ratings ratnigs.csv", "ratnigs.csv"),
        ("load nowhere/b.duckdb --ratings ratings.csv", "nowhere does not exist"),
        ("load recsql.duckdb --ratings ratings.csv", "needs another name"),
    ],
)
def test_a_wrong_path_makes_no_file(line, words, folder):
    before = sorted(folder.iterdir())
    assert words in refusal(line, folder)
    assert sorted(folder.iterdir()) == before


def test_a_file_that_was_renamed_to_recsql(db):
    path = db.rename(db.with_name("RecSQL.db"))
    db.symlink_to(path)
    for given in (path, db):
        with pytest.raises(DatabaseError, match="needs another name"):
            recsql.recommend(given, 1)
    with duckdb.connect(path) as con, pytest.raises(DatabaseError, match="rename its file"):
        recsql.recommend(con, 1)


@pytest.mark.parametrize("still_open", [False, True])
def test_a_failed_first_load_spares_a_file_that_another_process_filled(
    still_open, db, folder, monkeypatch, request
):
    new, create_file = folder / "new.duckdb", database.create_file

    def overtaken(path):
        made = create_file(path)
        if still_open:
            holder = held(path, read_only=False)
            holder.__enter__()
            request.addfinalizer(lambda: holder.__exit__(None, None, None))
        else:
            assert run("load new.duckdb --ratings ratings.csv", folder).returncode == 0
        return made

    monkeypatch.setattr(database, "create_file", overtaken)
    with pytest.raises(DatabaseError if still_open else InputError):
        recsql.load(new, ratings=folder / "missing.csv")
    assert new.exists()


def test_making_a_file_never_replaces_one(db):
    before = contents(db)
    assert not database.create_file(db)
    assert contents(db) == before


def test_the_log_of_a_deleted_database_does_not_reach_a_new_one(db, folder):
    with duckdb.connect(db) as con:
        con.execute("CREATE TABLE late AS SELECT 1")
        shutil.copyfile(folder / "a.duckdb.wal", folder / "new.duckdb.wal")
    recsql.load(folder / "new.duckdb", ratings=folder / "ratings.csv")
    assert ("main", "late") not in contents(folder / "new.duckdb")


def test_the_log_of_another_database(db, folder):
    with duckdb.connect(folder / "other.duckdb") as con:
        con.execute("CREATE TABLE orders AS SELECT 1")
        shutil.copyfile(folder / "other.duckdb.wal", folder / "a.duckdb.wal")
    assert "a.duckdb.wal is damaged or belongs to" in refusal("recommend a.duckdb 1", folder)
    (folder / "a.duckdb.wal").unlink()
    assert len(recsql.recommend(db, 1)) == 10
