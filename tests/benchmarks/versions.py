"""Timing this recsql and the release in turn, each in a process of its own Python.

Run as a script, it reads a call from each line, and answers with the seconds that it took.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def session(python, db, source=""):
    """A function that times `recsql.<name>(con, ...)`, or with the name `sql` a query."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [python, "-P", __file__, db]
    with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": source}, **pipes) as process:

        def timed(name, *arguments, **options):
            print(json.dumps([name, arguments, options]), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield timed


@contextmanager
def both_versions(release):
    """Sessions of this source and of the release."""
    with (
        session(sys.executable, "ours.duckdb", str(Path(__file__).parents[2])) as ours,
        session(release, "release.duckdb") as theirs,
    ):
        yield ours, theirs


def in_turn(sessions, work, repeats):
    """Each session's median time for `work(session, turn)`."""
    times = [[work(timed, turn) for timed in sessions] for turn in range(repeats)]
    return [statistics.median(own) for own in zip(*times, strict=True)]


if __name__ == "__main__":
    import recsql

    con = recsql.connect(sys.argv[1])
    con.execute("SET enable_progress_bar = false")
    for line in sys.stdin:
        name, arguments, options = json.loads(line)
        start = time.perf_counter()
        if name == "sql":
            con.execute(*arguments).fetchall()
        else:
            getattr(recsql, name)(con, *arguments, **options)
        print(time.perf_counter() - start, flush=True)
