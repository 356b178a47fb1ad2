import socket
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

SCRIPTS = Path(__file__).parents[2] / "docs" / "superset"


def run(script, *arguments, cwd):
    command = [sys.executable, SCRIPTS / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=60)


@pytest.mark.parametrize(
    ("snapshot", "message"),
    [("missing.duckdb", "recsql publish"), ("a?.duckdb", "rename it"), ("a.duckdb", "--port")],
)
def test_a_start_that_cannot_work_is_refused_before_any_install(tmp_path, snapshot, message):
    for name in ("a?.duckdb", "a.duckdb"):
        (tmp_path / name).touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = run("start.py", snapshot, "--home", "home", "--port", port, cwd=tmp_path)
    assert done.returncode == 1
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert not (tmp_path / "home").exists()


def test_the_bundle_names_the_snapshot_and_never_replaces_it(tmp_path):
    assert run("bundle.py", "/data/a: #b.duckdb", "out.zip", cwd=tmp_path).returncode == 0
    with ZipFile(tmp_path / "out.zip") as bundle:
        database = bundle.read("dashboard/databases/recsql.yaml").decode()
    assert 'sqlalchemy_uri: "duckdb:////data/a: #b.duckdb"' in database
    assert "must end in .zip" in run("bundle.py", "out.zip", "a.duckdb", cwd=tmp_path).stderr
