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
    """The script installs Superset, unless RECSQL_SUPERSET_VENV names an environment with it."""
    folder = tmp_path_factory.mktemp("superset")
    db, snapshot, home = folder / "shop.duckdb", folder / "our shop.duckdb", folder / "home"
    with recsql.connect(db) as con:
        load_shop(con)
        con.execute("UPDATE products SET title = '<i>' || title || '</i>'")
        recsql.fit(con, predictor="bias", clusters=5)
        recsql.fit(con, "second", predictor="cmf", clusters=2)
        recsql.evaluate(con)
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
