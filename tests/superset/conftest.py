"""A real Superset, started by the script that users run. Run these with `pytest tests/superset`."""

import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

import recsql
from recsql.demo import load_shop
from tests.reporting.browser import browser_fixture  # noqa: F401

START = Path(__file__).parents[2] / "docs" / "superset" / "start.py"
# A filter loads its first 1,000 choices only.
MORE_USERS = """
INSERT INTO reviews
SELECT * REPLACE (customer_id + 1000 AS customer_id) FROM reviews WHERE customer_id <= 100
"""


@dataclass
class Superset:
    url: str
    pid: int
    home: Path
    db: Path
    snapshot: Path
    fetch = build_opener(ProxyHandler({})).open


@pytest.fixture(scope="module")
def superset(tmp_path_factory):
    """The script installs Superset, unless RECSQL_SUPERSET_VENV names an environment with it.

    The model `default` is evaluated, and stale for users 7 and 5000. `another` is neither.
    """
    folder = tmp_path_factory.mktemp("superset")
    db, snapshot, home = folder / "shop.duckdb", folder / "our shop.duckdb", folder / "home"
    with recsql.connect(db) as con:
        load_shop(con)
        con.execute("UPDATE products SET title = '<i>' || title || '</i>'")
        con.execute(MORE_USERS)
        recsql.fit(con, predictor="bias", clusters=5)
        recsql.evaluate(con, horizon="28 days")
        con.execute("INSERT INTO reviews VALUES (7, 351, 5, now()), (5000, 93, 5, now())")
        recsql.fit(con, "another", predictor="cmf", factors=4, clusters=2)
        recsql.publish(con, snapshot)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    venv = os.environ.get("RECSQL_SUPERSET_VENV", folder / "venv")
    command = [sys.executable, START, snapshot, "--port", str(port), "--home", home, "--venv", venv]
    with subprocess.Popen(command) as server:
        try:
            started = Superset(f"http://127.0.0.1:{port}", server.pid, home, db, snapshot)
            wait_until_healthy(server, started)
            yield started
        finally:
            server.terminate()


def wait_until_healthy(server, superset):
    for _ in range(1200):
        assert server.poll() is None, "start.py failed"
        try:
            return superset.fetch(f"{superset.url}/health", timeout=60).close()
        except OSError:
            time.sleep(1)
    pytest.fail("Superset did not start")
