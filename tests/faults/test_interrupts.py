"""Ctrl-C. Each piece of work here would run for hours, so an answer shows that it was stopped."""

import os
import signal
import subprocess
import sys
import time

import duckdb
import psutil
import pytest

from tests.faults.harness import PIPES, RECSQL, contents

ENDLESS_VIEW = """
    CREATE VIEW endless AS
    SELECT sum(hash(range)) % 9 AS user_id, 1 AS item_id, 5 AS rating FROM range(10000000000000)
"""
WORK = {
    "query": "load a.duckdb --ratings endless --replace",
    "kernels": "fit a.duckdb --sweeps 100000",
    "compiler": "fit a.duckdb --sweeps 100000",
}


def wait_until_busy(process, db):
    """Until it has the database open, and has worked on it for a while."""
    child = psutil.Process(process.pid)
    while str(db) not in [file.path for file in child.open_files()]:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    enough = child.cpu_times().user + 1
    while child.cpu_times().user < enough:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


@pytest.fixture
def endless_db(db):
    with duckdb.connect(db) as con:
        con.execute(ENDLESS_VIEW)
    return db


@pytest.mark.parametrize("stage", WORK)
def test_the_command_stops_and_changes_nothing(stage, endless_db, folder):
    before = contents(endless_db)
    environment = os.environ | ({"NUMBA_CACHE_DIR": str(folder)} if stage == "compiler" else {})
    process = subprocess.Popen(
        RECSQL + WORK[stage].split(),
        cwd=folder,
        env=environment,
        # A test run in the background of a script would pass on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **PIPES,
    )
    try:
        wait_until_busy(process, endless_db)
        process.send_signal(signal.SIGINT)
        _, said = process.communicate(timeout=120)
    finally:
        process.kill()
    assert (process.returncode, said.strip()) == (
        130,
        "Interrupted: unfinished work was not saved.",
    )
    assert contents(endless_db) == before


@pytest.mark.parametrize(
    "work", ["recsql.load(con, ratings='endless', replace=True)", "recsql.fit(con, sweeps=100_000)"]
)
def test_python_gets_a_keyboard_interrupt_and_a_usable_connection(work, endless_db):
    before = contents(endless_db)
    code = f"""if True:
        import signal, sys, duckdb, recsql, recsql.api.fit
        signal.signal(signal.SIGINT, signal.default_int_handler)
        con = duckdb.connect(sys.argv[1])
        con.execute("SET enable_progress_bar = false")
        try:
            {work}
        except KeyboardInterrupt:
            print(len(recsql.recommend(con, 1)))
            print(signal.getsignal(signal.SIGINT) is signal.default_int_handler)
    """
    process = subprocess.Popen([sys.executable, "-c", code, endless_db], **PIPES)
    try:
        wait_until_busy(process, endless_db)
        process.send_signal(signal.SIGINT)
        printed, said = process.communicate(timeout=120)
    finally:
        process.kill()
    assert printed.split() == ["10", "True"], said
    assert contents(endless_db) == before
