"""A disk that is full, or that may not be written."""

import os
import resource
import shutil
import subprocess

import pytest

import recsql
from tests.faults.harness import PIPES, QUICK_FIT, RECSQL, contents, refusal, run

LOAD = "load a.duckdb --ratings more.parquet --append"
# Root ignores permissions, unless it gives up the right to.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
AS_A_USER = UNPRIVILEGED if os.geteuid() == 0 else []


def files_up_to(size):
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        # Python would cut a bytecode file short, and then fail on it in every later test.
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    }


@pytest.mark.parametrize(
    ("line", "size"),
    [
        (LOAD, 20_000),
        (f"fit a.duckdb {QUICK_FIT}", 20_000),
        ("publish a.duckdb out.duckdb", 20_000),
        ("load new.duckdb --ratings more.parquet", 20_000),
        ("load new.duckdb --ratings more.parquet", 5000),
        ("erase-user a.duckdb 1", 100),
    ],
)
def test_writes_that_fail_change_nothing(line, size, db, folder):
    recsql.publish(db, folder / "out.duckdb")
    before = contents(db), contents(folder / "out.duckdb")
    assert "the disk is full" in refusal(line, folder, **files_up_to(size))
    assert (contents(db), contents(folder / "out.duckdb")) == before
    assert not [*folder.glob("new.*"), *folder.glob(".*")]


def small_disk(place, size, script):
    """A prefix that runs `script` with a private tmpfs at `place`. "$@" is the command."""
    place.mkdir()
    mount = ["unshare", "-rm", "sh", "-c"]
    attach = f"mount -t tmpfs -o size={size} tmpfs {place}"
    if not shutil.which("unshare") or subprocess.run([*mount, attach], **PIPES).returncode:
        pytest.skip("needs to mount a tmpfs")
    return [*mount, f"{attach} && {script}", "sh"]


def test_a_disk_that_fills_up(db, folder):
    before = contents(db)
    script = 'cp a.duckdb disk && cd disk && "$@"; status=$?; cp a.duckdb* ..; exit $status'
    prefix = small_disk(folder / "disk", db.stat().st_size + 8192, script)
    line = f"fit a.duckdb {QUICK_FIT} --model other"
    assert "the disk is full" in refusal(line, folder, prefix=prefix)
    assert contents(db) == before


def test_a_full_temporary_folder(db, folder):
    before = contents(db)
    prefix = small_disk(folder / "tmp", 4096, 'TMPDIR="$PWD/tmp" "$@"')
    shutil.make_archive(folder / "packed", "zip", folder, "ratings.csv")
    for line in ("evaluate a.duckdb", "load a.duckdb --ratings packed.zip --append"):
        message = refusal(line, folder, prefix=prefix)
        assert "the disk is full" in message and "TMPDIR" in message
    assert contents(db) == before


@pytest.mark.parametrize(("name", "mode"), [("a.duckdb", 0o444), (".", 0o555)])
def test_a_read_only_place_serves_and_refuses_changes(name, mode, db, folder):
    before = contents(db)
    (folder / name).chmod(mode)
    assert f"{folder / name} is read-only" in refusal(LOAD, folder, prefix=AS_A_USER)
    assert run("recommend a.duckdb 1", folder, prefix=AS_A_USER).returncode == 0
    assert contents(db) == before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("load new.duckdb --ratings ratings.csv", "is read-only"),
        ("publish a.duckdb out.duckdb", "no permission at"),
    ],
)
def test_a_new_file_in_a_read_only_folder(line, words, folder):
    folder.chmod(0o555)
    assert words in refusal(line, folder, prefix=AS_A_USER)


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_a_reader_that_stops_early_gets_no_complaint(form, folder):
    command = [*RECSQL, "recommend", "a.duckdb", "-n", "20", "--format", form]
    with subprocess.Popen(command, cwd=folder, **PIPES) as process:
        assert process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read() == ""


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_to_a_full_disk(unbuffered, folder, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with (folder / "lists.csv").open("w") as lists:
        message = refusal("recommend a.duckdb", folder, stdout=lists, **files_up_to(1000))
    assert "the disk is full" in message
