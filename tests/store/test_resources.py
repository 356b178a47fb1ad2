import json
import re
import resource
import subprocess
import sys

import duckdb
import pytest

import recsql
from recsql.errors import LimitError, OptionError
from recsql.store.database_errors import explained
from recsql.store.resources import MB, RUNTIME, Footprint, Resources, check_memory, limited
from tests.faults.harness import PIPES, refusal, run
from tests.generated import taste_groups

SETTINGS = "SELECT current_setting('threads'), current_setting('memory_limit')"
CAP = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (4000 * MB, 4000 * MB))}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """small.duckdb has a model. wide.duckdb has 400,000 users with one rating each."""
    folder = tmp_path_factory.mktemp("resources")
    recsql.load(folder / "small.duckdb", ratings=taste_groups())
    recsql.fit(folder / "small.duckdb", predictor="bias")
    wide = "SELECT k AS user_id, k % 5000 AS item_id, k % 5 + 1 AS rating FROM range(400000) t(k)"
    recsql.load(folder / "wide.duckdb", ratings=duckdb.sql(wide).pl())
    return folder


def python(code, *arguments, **options):
    done = subprocess.run([sys.executable, "-c", code, *arguments], **PIPES, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_threads_hold_duckdb_the_kernels_and_a_blas_that_is_imported_later():
    code = """if True:
        import json, sys, duckdb, threadpoolctl
        from recsql.runtime.threads import thread_count
        from recsql.store.resources import Resources, current_limits, limited, scratch_database
        assert "scipy" not in sys.modules
        con = duckdb.connect()
        with limited(con, Resources(threads=1)), scratch_database(current_limits(con)) as scratch:
            import scipy.linalg
            blas = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
            engines = [current_limits(each)["threads"] for each in (con, scratch)]
            print(json.dumps([thread_count(), *engines, *blas]))
    """
    counts = python(code)
    assert len(counts) > 3 and set(counts) == {1}


@pytest.mark.parametrize("fails", [False, True])
def test_a_connection_gets_its_own_limits_back(fails):
    con = duckdb.connect(config={"threads": 3, "memory_limit": "3GB"})
    before = con.sql(SETTINGS).fetchall()
    con.begin()
    with limited(con, Resources(1, "1GB")):
        assert con.sql(SETTINGS).fetchall() == [(1, "953.6 MiB")]
        if fails:
            with pytest.raises(duckdb.Error):
                con.execute("SELECT error('no')")
    con.rollback()
    assert con.sql(SETTINGS).fetchall() == before


@pytest.mark.parametrize(("least", "share"), [(150, "200.0 MiB"), (300, "300.0 MiB")])
def test_duckdb_gets_what_the_arrays_leave_or_the_least_it_needs(least, share):
    con, resources = duckdb.connect(), Resources(memory_limit="1GB")
    with limited(con, resources):
        check_memory(con, resources, Footprint(1000 * MB - RUNTIME - 200 * 2**20, least * 2**20))
        assert con.sql(SETTINGS).fetchall()[0][1] == share


@pytest.mark.parametrize("size", ["lots", "4", "", "-1GB", "200%"])
def test_a_size_that_is_none(size, folder):
    with pytest.raises(OptionError, match="write it like 4GB"):
        recsql.fit(folder / "small.duckdb", memory_limit=size)


def test_a_fit_that_cannot_fit_the_limit_is_refused_with_an_estimate(folder):
    with pytest.raises(LimitError, match=r"needs about [\d.]+ GB .* memory_limit is 1GB"):
        recsql.fit(folder / "wide.duckdb", memory_limit="1GB")


@pytest.mark.parametrize(("predictor", "users"), [("bayes_cmf", 300), ("user_knn", 10_000)])
def test_the_memory_that_a_fit_asks_for_is_enough(predictor, users, tmp_path):
    db = tmp_path / "tight.duckdb"
    recsql.load(db, ratings=taste_groups(users=users, items=130, density=0.2))
    with pytest.raises(LimitError) as refused:
        recsql.fit(db, predictor=predictor, memory_limit="1MB")
    asked = int(re.search(r"needs about (\d+) MB", str(refused.value))[1]) + 1
    assert recsql.fit(db, predictor=predictor, memory_limit=f"{asked}MB").users == users


def test_absurd_options_are_refused_under_a_memory_cap(folder):
    code = """if True:
        import json, recsql
        def outcome(work, *arguments, **options):
            try:
                return len(work(*arguments, **options))
            except recsql.RecsqlError as error:
                return type(error).__name__
        def grid(step):
            with recsql.store.database.reading("small.duckdb") as con:
                con.execute("CREATE TEMP TABLE s AS SELECT 3 AS predicted_rating, "
                            "3 AS cluster_average, 3 AS rating")
                return con.sql(f"FROM recsql.threshold_grid('s', step := {step})").fetchall()
        absurd = ["factors", "clusters", "candidates", "stored", "sweeps", "threads"]
        print(json.dumps([
            [outcome(recsql.fit, "small.duckdb", **{name: 10**9}) for name in absurd],
            [outcome(recsql.evaluate, "small.duckdb", n=10**9), outcome(grid, 1e-9)],
            [
                outcome(recsql.fit, "wide.duckdb", factors=255),
                outcome(recsql.fit, "wide.duckdb", predictor="cmf", factors=1024),
                outcome(recsql.fit, "wide.duckdb", predictor="user_knn", neighbours=100_000),
                outcome(recsql.fit, "wide.duckdb", predictor="bias", candidates=10_000),
            ],
            outcome(recsql.recommend, "small.duckdb", 1, n=10**15, include_rated=True),
        ]))
    """
    out_of_range, others, too_large, longest = python(code, cwd=folder, **CAP)
    assert set(out_of_range) == set(others) == {"OptionError"}
    assert set(too_large) == {"LimitError"}
    assert longest == 80


def test_the_command_refuses_under_a_cap_and_still_does_what_fits(folder):
    assert "this process can get only" in refusal("fit wide.duckdb --factors 255", folder, **CAP)
    done = run("fit small.duckdb --model capped --predictor bias --threads 2", folder, **CAP)
    assert done.returncode == 0, done.stderr


def test_running_out_of_memory_is_a_limit_error():
    con = duckdb.connect(config={"memory_limit": "10MB", "temp_directory": ""})
    for work in (lambda: bytes(2**60), con.sql("SELECT list(range) FROM range(1e8::INT)").fetchall):
        with pytest.raises(LimitError, match="out of memory"), explained(con):
            work()
