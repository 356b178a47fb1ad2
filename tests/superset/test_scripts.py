import shutil
import socket
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import recsql
from tests.shopfile import shop_fixture  # noqa: F401

SCRIPTS = Path(__file__).parents[2] / "docs" / "superset"


def run(script, *arguments, cwd):
    command = [sys.executable, SCRIPTS / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=60)


@pytest.fixture(scope="module")
def folder(shop, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    shutil.copyfile(shop, folder / "working.duckdb")
    (folder / "text.duckdb").write_text("user,item")
    shutil.copyfile(recsql.publish(shop, folder / "a.duckdb"), folder / "a?.duckdb")
    return folder


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.duckdb", "recsql publish"),
        ("working.duckdb", "recsql publish"),
        ("text.duckdb", "recsql publish"),
        ("a?.duckdb", "rename it"),
        ("a.duckdb --port {taken}", "--port"),
        ("a.duckdb --port 0 --python ./none", "--python"),
    ],
)
def test_a_start_that_cannot_work_is_refused_before_any_install(folder, arguments, message):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        arguments = arguments.format(taken=taken.getsockname()[1]).split()
        done = run("start.py", *arguments, "--home", "home", cwd=folder)
    assert done.returncode == 1
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert not (folder / "home").exists()


def test_the_bundle_names_the_snapshot_and_never_replaces_it(tmp_path):
    assert run("bundle.py", "/data/a: #b.duckdb", "out.zip", cwd=tmp_path).returncode == 0
    with ZipFile(tmp_path / "out.zip") as bundle:
        database = bundle.read("dashboard/databases/recsql.yaml").decode()
    assert 'sqlalchemy_uri: "duckdb:////data/a: #b.duckdb"' in database
    assert "must end in .zip" in run("bundle.py", "out.zip", "a.duckdb", cwd=tmp_path).stderr
