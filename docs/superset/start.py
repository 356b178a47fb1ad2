"""Start Apache Superset on this machine alone, with recsql's dashboard on a published snapshot."""

import argparse
import os
import secrets
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

import duckdb
from bundle import uri_of, write_bundle

HERE = Path(__file__).resolve().parent
HOST = "127.0.0.1"
USER = "admin"


def main() -> NoReturn:
    options = parse_arguments()
    home = options.home.absolute()
    venv = (options.venv or home / "venv").absolute()
    uri = uri_of(options.snapshot)
    check_snapshot(options.snapshot)
    check_port(options.port)
    superset = venv / "bin" / "superset"
    if not superset.exists() and not shutil.which(options.python):
        fail(f"{options.python} is not found: name a Python from 3.10 to 3.12 with --python")

    os.umask(0o077)
    home.mkdir(parents=True, exist_ok=True)
    os.environ["SUPERSET_HOME"] = str(home)
    os.environ["SUPERSET_CONFIG_PATH"] = str(HERE / "superset_config.py")
    os.environ.pop("PYTHONPATH", None)
    if not superset.exists():
        install(options.python, venv, home)
    if (home / "ready").exists():
        run(home, superset, "set-database-uri", "--database_name", "recsql", "--uri", uri)
    else:
        set_up(superset, home, options.snapshot)

    say(f"Dashboard: http://{HOST}:{options.port}/superset/dashboard/recsql/")
    say(f"Sign in as {USER}, with the password in {home / 'password'}. Ctrl-C stops Superset.")
    serve(venv, home, options.port)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshot", type=Path, help="a file written by `recsql publish`")
    parser.add_argument("--port", type=int, default=8088, help="default: %(default)s")
    parser.add_argument(
        "--home",
        type=Path,
        default=Path.home() / ".recsql-superset",
        help="the folder for Superset's state (default: %(default)s)",
    )
    parser.add_argument(
        "--venv", type=Path, help="Superset's environment, made if missing (default: venv in home)"
    )
    parser.add_argument(
        "--python", default="python3.11", help="what to make that with (default: %(default)s)"
    )
    return parser.parse_args()


def check_snapshot(path: Path) -> None:
    """Superset's readers would lock every fit out of a working file."""
    try:
        with duckdb.connect(path, read_only=True) as con:
            con.execute("SELECT published_at FROM recsql.snapshot")
    except duckdb.Error:
        reason = "is not a snapshot, or is open for writing" if path.exists() else "does not exist"
        fail(f"{path} {reason}: give this script the file that `recsql publish` writes")


def check_port(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError, OverflowError:
        fail(f"port {port} is not free: choose another with --port")


def install(python: str, venv: Path, home: Path) -> None:
    say(f"Installing Superset in {venv}. It takes about 700 MB.")
    run(home, python, "-m", "venv", venv)
    run(home, venv / "bin" / "python", "-m", "pip", "install", "-r", HERE / "requirements.txt")


def set_up(superset: Path, home: Path, snapshot: Path) -> None:
    """Every step can be run again, so a start that was interrupted is simply repeated."""
    say(f"Setting up Superset in {home}. Later starts skip this.")
    for name in ("secret", "password"):
        if not (home / name).exists():
            (home / name).write_text(secrets.token_urlsafe(32))
    write_bundle(snapshot, home / "dashboard.zip")
    run(home, superset, "db", "upgrade")
    run(
        home,
        *(superset, "fab", "create-admin", "--username", USER, "--email", f"{USER}@localhost"),
        *("--firstname", USER, "--lastname", USER),
        # Other users of the machine could read it from a command line.
        FLASK_FAB_CREATE_ADMIN_PASSWORD=(home / "password").read_text(),
    )
    run(home, superset, "init")
    run(home, superset, "import-dashboards", "--path", home / "dashboard.zip", "--username", USER)
    (home / "ready").touch()


def serve(venv: Path, home: Path, port: int) -> NoReturn:
    """Become the server, with one thread in each process.

    A process keeps a replaced snapshot for as long as any of its connections is open, and with
    several threads on a busy dashboard that could be for ever.
    """
    gunicorn = str(venv / "bin" / "gunicorn")
    options = ["--bind", f"{HOST}:{port}", "--chdir", str(home), "--no-control-socket"]
    options += ["--worker-class", "gthread", "--threads", "1", "--workers", "3", "--preload"]
    options += ["--timeout", "120", "--graceful-timeout", "5"]
    options += ["--error-logfile", str(home / "superset.log"), "--capture-output"]
    os.execv(gunicorn, [gunicorn, *options, "superset.app:create_app()"])


def run(home: Path, *command: str | Path, **variables: str) -> None:
    log = home / "superset.log"
    with log.open("a") as output:
        done = subprocess.run(
            command,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    if done.returncode:
        fail(f"`{' '.join(map(str, command))}` failed: see {log}")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def fail(reason: str) -> NoReturn:
    raise SystemExit(f"Error: {reason}")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
