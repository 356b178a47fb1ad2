"""Forks, containers, read-only installs and upgrades."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import recsql
from recsql.store.database_errors import explanation
from tests.faults.harness import PIPES

KERNEL = """from numba import njit
{imports}
@njit(cache=True)
def {name}():
    return {value}
"""
CALL = "from recsql.kernels.outer import outer; print(outer(), len(outer.stats.cache_hits))"


def python(code, *arguments, **options):
    command = [sys.executable, "-B", "-c", code, *arguments]
    done = subprocess.run(command, **PIPES, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def install(tmp_path):
    """A copy of the kernels' package, with a kernel that calls one in another file."""
    kernels = tmp_path / "recsql" / "kernels"
    kernels.mkdir(parents=True)
    (kernels.parent / "__init__.py").touch()
    for name in ("__init__.py", "cache.py"):
        shutil.copy(Path(recsql.__file__).parent / "kernels" / name, kernels)
    (kernels / "inner.py").write_text(KERNEL.format(imports="", name="inner", value=1))
    imports = "from recsql.kernels.inner import inner"
    (kernels / "outer.py").write_text(KERNEL.format(imports=imports, name="outer", value="inner()"))
    return kernels


def test_a_kernel_is_compiled_again_when_one_that_it_calls_has_changed(install, tmp_path):
    assert [python(CALL, cwd=tmp_path) for _ in range(2)] == ["1 0", "1 1"]
    (install / "inner.py").write_text(KERNEL.format(imports="", name="inner", value=2))
    assert python(CALL, cwd=tmp_path) == "2 0"


def test_kernels_run_where_neither_the_install_nor_the_home_can_be_written(install, tmp_path):
    blocked = install / "__pycache__"
    blocked.touch()  # a file in the folder's place stops even root
    (scratch := tmp_path / "scratch").mkdir()
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    environment = os.environ | places | {"TMPDIR": str(scratch)}
    assert python(CALL, cwd=tmp_path, env=environment) == "1 0"
    assert not list(scratch.iterdir())


def test_a_fit_in_a_fork_of_a_process_that_has_fitted_is_refused(db):
    code = """if True:
        import multiprocessing, sys, recsql
        def fit():
            return recsql.fit(sys.argv[1], predictor="bias", clustering="none").users
        fit()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            try:
                pool.apply_async(fit).get(timeout=120)
            except recsql.RecsqlError as error:
                print(error)
    """
    assert "get_context('spawn')" in python(code, db)


def test_a_quota_of_cpus_holds_the_kernels_and_blas():
    """DuckDB reads a job's quota from this variable as it does a container's from its cgroup."""
    code = """if True:
        import duckdb, threadpoolctl
        from recsql.runtime.threads import thread_count
        from recsql.store.resources import Resources, limited
        with limited(duckdb.connect(), Resources()):
            print({thread_count(), *(p["num_threads"] for p in threadpoolctl.threadpool_info())})
    """
    assert python(code, env=os.environ | {"SLURM_CPUS_ON_NODE": "1"}) == "{1}"


def test_a_lock_on_windows_names_its_holder_in_any_language():
    error = duckdb.IOException(
        'IO Error: Cannot open file "C:\\a.duckdb": Der Prozess kann nicht zugreifen.\n\n'
        "File is already open in \nC:\\Program Files\\Python\\python.exe (PID 9772)"
    )
    assert str(explanation(error, "a.duckdb")).startswith(
        "a.duckdb is open in python.exe (PID 9772)"
    )
