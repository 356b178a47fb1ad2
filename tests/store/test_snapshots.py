import resource
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import duckdb
import pytest

import recsql
from recsql.errors import DatabaseError, ModelError
from tests.generated import BASE, frame
from tests.shopfile import own_shop_fixture, shop_fixture  # noqa: F401
from tests.stockcli import VERSIONS, binary, run_script, run_sql

PUBLISH = [sys.executable, "-m", "recsql", "publish"]
MODELS = "SELECT model FROM recsql.models ORDER BY 1;"


@pytest.fixture
def out(tmp_path):
    (tmp_path / "site").mkdir()
    return tmp_path / "site" / "board [1].duckdb"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("publishing") / "small.duckdb"
    recsql.load(path, ratings=frame(BASE))
    recsql.fit(path, "small", predictor="bias")
    return path


@contextmanager
def dashboard(path, *flags):
    """A stock CLI that holds the file, and a function that asks it for one value."""
    command = [binary("2.0"), *flags, "-batch", "-bail", "-list", "-noheader", path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cli:

        def ask(query):
            print(query, file=cli.stdin, flush=True)
            return cli.stdout.readline().strip()

        assert ask("SELECT 'open';") == "open"
        yield ask


@pytest.mark.parametrize("version", VERSIONS)
def test_a_snapshot_answers_as_its_source_which_is_untouched(shop, out, version):
    before = shop.read_bytes()
    assert recsql.publish(shop, out) == out
    views = ["models", "clusters", "recommendations", "item_similarities", "staleness", "ratings"]
    queries = "".join(f"FROM recsql.{view} ORDER BY ALL LIMIT 50;\n" for view in views)
    queries += "SELECT item_id, reason, title FROM recsql.recommend(42);"
    assert run_script(version, out, queries) == run_script("2.0", shop, queries)
    assert shop.read_bytes() == before
    assert list(out.parent.iterdir()) == [out]


def test_nothing_else_of_the_users_is_in_the_file(out):
    with recsql.connect() as con:
        con.from_arrow(frame(BASE).to_arrow()).create("base")
        con.execute("""
            CREATE TABLE secret_reviews AS SELECT *, 'secret' AS secret_note FROM base;
            INSERT INTO secret_reviews VALUES ('a', 'x', 1, 'secret');
            CREATE TABLE people AS SELECT DISTINCT user_id, 'secret' AS secret_job FROM base;
            INSERT INTO people VALUES ('b', 'secret');
            CREATE TABLE things AS
            SELECT DISTINCT item_id, 'The ' || item_id AS title, 'secret' AS secret_cost FROM base;
            CREATE MACRO secret_macro() AS 1;
        """)
        recsql.load(con, ratings="secret_reviews", users="people", items="things")
        recsql.fit(con, predictor="bias")
        con.execute("CREATE TABLE recsql.model_secret AS SELECT 'secret' AS model")
        recsql.publish(con, out)
    assert b"secret" not in out.read_bytes()
    with duckdb.connect(out, read_only=True) as con:
        assert con.sql("FROM recsql.users").columns == ["user_id"]
        assert con.sql("FROM recsql.items WHERE item_id = 'x'").fetchall() == [("x", "The x")]
        kept = con.sql("SELECT rating FROM recsql.rating_rows WHERE user_id = 'a' ORDER BY item_id")
        assert kept.fetchall() == [(3,), (3,), (3,)]  # x was rated 5 and 1


@pytest.mark.parametrize(
    "key", ["'0' || @", "@::UTINYINT", "(@ + 1e30::HUGEINT)", "md5(@::VARCHAR)::UUID"]
)
def test_ids_keep_their_type_and_a_new_format_becomes_portable(tmp_path, out, key):
    with duckdb.connect(tmp_path / "newest.duckdb") as con:
        user, item = key.replace("@", "(range // 3)"), key.replace("@", "(range % 7)")
        con.execute(
            f"CREATE TABLE r AS SELECT {user} AS user_id, {item} AS item_id, "
            "1 + range % 5 AS rating FROM range(30)"
        )
        recsql.load(con, ratings="r")
        recsql.fit(con, predictor="bias")
        recsql.publish(con, out)
        query = "SELECT typeof(user_id), user_id::VARCHAR, item_id::VARCHAR "
        query += "FROM recsql.recommendations ORDER BY ALL;"
        assert run_sql("1.5", out, query) == con.sql(query).fetchall() != []


def test_changes_since_the_fit_show_in_the_snapshot(own_shop, out):
    run_sql("2.0", own_shop, "INSERT INTO reviews VALUES (5000, 93, 5, now());", read_only=False)
    recsql.publish(own_shop, out)
    assert run_sql("2.0", out, "SELECT new_ratings FROM recsql.staleness;") == [(1,), (1,)]
    assert recsql.recommend(out, [42, 5000]).equals(recsql.recommend(own_shop, [42, 5000]))


def test_a_dashboard_blocks_neither_a_refit_nor_a_publish(small, tmp_path, out):
    db = shutil.copyfile(small, tmp_path / "db.duckdb")
    recsql.publish(db, out)
    out.chmod(0o640)
    names = "SELECT string_agg(DISTINCT model, ' ' ORDER BY model) FROM recsql.recommendations;"
    with dashboard(out, "-readonly") as ask:
        recsql.fit(db, "second", predictor="bias")
        subprocess.run([*PUBLISH, db, out], check=True)
        assert ask(names) == "small"
        assert run_sql("2.0", out, names) == [("second small",)]
    assert out.stat().st_mode & 0o777 == 0o640


def test_a_reader_in_this_process_does_not_block_it(small, shop, out):
    recsql.publish(small, out)
    with duckdb.connect(out, read_only=True) as reader:
        recsql.publish(shop, out)
        recsql.publish(shop, out)
        assert reader.sql(MODELS).fetchall() == [("small",)]
    assert run_sql("2.0", out, MODELS) == [("default",), ("plain",)]


def test_readers_see_one_whole_snapshot_or_the_other_while_two_publish(small, shop, out):
    query = "SELECT (SELECT count(*) FROM recsql.models), count(*) FROM recsql.recommendations;"
    wholes = [run_sql("2.0", db, query) for db in (small, shop)]
    recsql.publish(small, out)
    publishers = [subprocess.Popen([*PUBLISH, shop, out]) for _ in range(2)]
    while any(publisher.poll() is None for publisher in publishers):
        assert run_sql("2.0", out, query) in wholes
    assert [publisher.returncode for publisher in publishers] == [0, 0]
    assert run_sql("2.0", out, query) == wholes[1]


def test_a_killed_publish_leaves_the_old_snapshot_and_the_next_clears_up(small, shop, out):
    recsql.publish(small, out)
    with subprocess.Popen([*PUBLISH, shop, out]) as publisher:
        while publisher.poll() is None and not list(out.parent.glob("*/draft.duckdb")):
            time.sleep(0.001)
        publisher.kill()
    assert len(list(out.parent.iterdir())) == 2
    assert run_sql("2.0", out, MODELS) == [("small",)]
    recsql.publish(small, out)
    assert list(out.parent.iterdir()) == [out]


def test_a_write_that_fails_leaves_the_old_snapshot_and_no_litter(small, shop, out):
    recsql.publish(small, out)
    done = subprocess.run(
        [*PUBLISH, shop, out],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "disk is full" in done.stderr
    assert run_sql("2.0", out, MODELS) == [("small",)]
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("has_snapshot", [False, True])
def test_a_stale_log_does_no_harm(small, tmp_path, out, has_snapshot):
    if has_snapshot:
        recsql.publish(small, out)
    with recsql.connect(tmp_path / "other.duckdb") as con:
        con.execute("CREATE TABLE stray AS SELECT 1")
        shutil.copyfile(tmp_path / "other.duckdb.wal", f"{out}.wal")
    recsql.publish(small, out)
    assert list(out.parent.iterdir()) == [out]
    assert run_sql("2.0", out, MODELS) == [("small",)]


def with_own_table(db, out):
    recsql.publish(db, out)
    run_sql("2.0", out, "CREATE TABLE notes AS SELECT 1;", read_only=False)


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda db, out: out.symlink_to(db), "the database itself"),
        (lambda db, out: out.hardlink_to(db), "the database itself"),
        (shutil.copyfile, "not a snapshot"),
        (lambda db, out: duckdb.connect(out).close(), "not a snapshot"),
        (with_own_table, "not a snapshot"),
        (lambda db, out: out.write_text("notes"), "not a DuckDB database"),
    ],
)
def test_another_file_is_never_overwritten(small, out, prepare, message):
    prepare(small, out)
    before = out.read_bytes()
    with pytest.raises(DatabaseError, match=message):
        recsql.publish(small, out)
    assert out.read_bytes() == before
    assert list(out.parent.iterdir()) == [out]


def test_a_snapshot_that_is_open_for_writing_is_refused(small, out):
    recsql.publish(small, out)
    with dashboard(out), pytest.raises(DatabaseError, match=r"board.* is open for writing"):
        recsql.publish(small, out)
    with duckdb.connect(out), pytest.raises(DatabaseError, match="is open for writing"):
        recsql.publish(small, out)


@pytest.mark.parametrize(
    ("name", "message"),
    [("no/x.duckdb", "does not exist"), ("x.duckdb.wal", "name"), ("recsql.duckdb", "name")],
)
def test_a_bad_name_is_refused(small, tmp_path, name, message):
    with pytest.raises(DatabaseError, match=message):
        recsql.publish(small, tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_a_database_with_no_model_is_refused(out):
    with recsql.connect() as con:
        recsql.load(con, ratings=frame(BASE))
        with pytest.raises(ModelError, match="no model to publish"):
            recsql.publish(con, out)
