"""SIGKILL at seeded moments. RECSQL_KILLS raises the count; with -s, a tally is printed."""

import os
import random
import shlex
import shutil
import subprocess
import time
from collections import Counter
from contextlib import suppress

import duckdb
import pytest

import recsql
from recsql.errors import DatabaseError, ModelError
from tests.faults.harness import QUICK_FIT, RECSQL, contents

KILLS = int(os.environ.get("RECSQL_KILLS", "12"))
# Each command, and the file that it changes.
COMMANDS = {
    "first load": ("load new.duckdb --ratings more.parquet", "new.duckdb"),
    "load": ("load a.duckdb --ratings more.parquet --replace", "a.duckdb"),
    "fit": (f"fit a.duckdb {QUICK_FIT} --stored 40 --liked-from 3", "a.duckdb"),
    "publish": ("publish a.duckdb out.duckdb", "out.duckdb"),
}


def state(db):
    """All that a user can see of a file, apart from times and stamps."""
    try:
        lists = [recsql.recommend(db, 7, n=3)["item_id"].to_list()]
    except DatabaseError as error:
        assert "does not exist" in str(error) or "holds no recsql data" in str(error)
        assert not db.exists() or not contents(db)
        return None
    except ModelError:
        lists = []
    exact = {"orders", "rating_log", "_ratings", "model_ratings"}
    tables = {name: seen if name[1] in exact else seen[0] for name, seen in contents(db).items()}
    return tables, lists


def on_disk(folder):
    found = {}
    for file in folder.rglob("*.duckdb*"):
        with suppress(FileNotFoundError):
            found[file] = (file.stat().st_size, file.stat().st_mtime_ns)
    return found


def start(line, folder):
    environment = os.environ | {"TMPDIR": str(folder.parent)}  # a kill leaves its scratch behind
    return subprocess.Popen(
        RECSQL + shlex.split(line), cwd=folder, env=environment, stderr=subprocess.DEVNULL
    )


def writes(process, folder, seen):
    """Yield at each change to a database file or log, until the process ends."""
    while process.poll() is None:
        with suppress(FileNotFoundError):
            if (now := on_disk(folder)) != seen:
                seen = now
                yield
        time.sleep(0.0005)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_leaves_the_old_state_or_the_new(name, folder, tmp_path):
    line, target = COMMANDS[name]
    if name == "publish":
        recsql.publish(folder / "a.duckdb", folder / "out.duckdb")
        with duckdb.connect(folder / "a.duckdb") as con:
            con.execute("DELETE FROM recsql.rating_log WHERE user_id < 10")
    whole = shutil.copytree(folder, tmp_path / "whole")
    started, seen = time.monotonic(), on_disk(whole)
    process = start(line, whole)
    n_writes = len(list(writes(process, whole, seen)))
    duration = time.monotonic() - started
    before, after = state(folder / target), state(whole / target)
    assert process.returncode == 0 and before != after

    rng, tally, wanted = random.Random(name), Counter(), -(-KILLS // len(COMMANDS))
    for attempt in range(10 * wanted):
        trial = shutil.copytree(folder, tmp_path / f"trial{attempt}")
        seen = on_disk(trial)
        process = start(line, trial)
        if attempt % 3 == 0:
            time.sleep(rng.uniform(0.2, 1) * duration)
        else:  # writing is brief, so these kills wait for it
            list(zip(range(rng.randint(1, n_writes)), writes(process, trial, seen), strict=False))
        process.kill()
        was_killed, had_written = process.wait() != 0, on_disk(trial) != seen
        found = state(trial / target)
        assert found in (before, after)
        if target != "a.duckdb":
            assert contents(trial / "a.duckdb") == contents(folder / "a.duckdb")
        if was_killed:
            moment = "while writing" if had_written else "before writing"
            tally[moment, "old state" if found == before else "new state"] += 1
            # Whatever the kill left beside the file does not stand in the next command's way.
            if name == "publish":
                recsql.publish(trial / "a.duckdb", trial / target)
            else:
                recsql.load(trial / target, ratings=folder / "ratings.csv", replace=True)
        shutil.rmtree(trial)
        if tally.total() == wanted:
            break
    print(name, dict(tally))
    assert tally.total() == wanted
