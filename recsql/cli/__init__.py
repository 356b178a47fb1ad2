"""The `recsql` command. Each subcommand only calls the Python API."""

import io
import logging
import os
import signal
import socket
import sys
import threading
import time
from importlib import import_module
from types import FrameType
from typing import NoReturn

import click

from recsql.cli.output import notice, printable
from recsql.errors import RecsqlError
from recsql.progress import log

SECONDS_TO_TIDY = 1.0
_leaving = threading.Lock()

# Each command's module, in the order of the help. It is imported only when the command runs.
_COMMANDS = {
    "demo": "demo",
    "load": "load",
    "fit": "fit",
    "recommend": "ask",
    "basket": "ask",
    "predict": "ask",
    "explain": "ask",
    "similar-items": "ask",
    "similar-users": "ask",
    "best-users": "ask",
    "evaluate": "fit",
    "search": "search",
    "report": "report",
    "publish": "publish",
    "models": "manage",
    "drop-model": "manage",
    "erase-user": "manage",
    "uninstall": "manage",
    "reproduce": "reproduce",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"recsql.cli.{_COMMANDS[cmd_name]}")
        return getattr(module, cmd_name.replace("-", "_"))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="recsql-duckdb")
def commands() -> None:
    """A recommender that lives inside a DuckDB file. Start with `recsql demo`."""


def main() -> None:
    log.addHandler(_Notices())
    log.setLevel(logging.INFO)
    _buffer_output()
    interrupted = _watch_for_ctrl_c()
    try:
        # Imported here, where Ctrl-C is answered: DuckDB is the slowest part of starting.
        from recsql.faults import explained

        with explained(None):
            commands(prog_name="recsql", standalone_mode=False)
    except BaseException as error:
        # An import or a compiler that is interrupted can raise anything.
        if interrupted.is_set():
            _leave_interrupted()
        if isinstance(error, click.ClickException):
            error.show()
            sys.exit(error.exit_code)
        if not isinstance(error, RecsqlError):
            raise
        click.echo(f"Error: {printable(str(error))}", err=True)
        # Python would otherwise try again to flush an output that has failed, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


def _buffer_output() -> None:
    """Under PYTHONUNBUFFERED, a write that a full disk cuts short would pass for a success."""
    raw = getattr(sys.stdout, "buffer", None)
    if isinstance(raw, io.RawIOBase):
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), sys.stdout.encoding, "replace")


def _watch_for_ctrl_c() -> threading.Event:
    """Give the work a moment to roll back and tidy up, then leave whether it has or not.

    Python runs a handler only between bytecodes, so a thread waits for the signal itself.
    """
    interrupted = threading.Event()
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # a background job of a script
        return interrupted
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())

    def interrupt(number: int, frame: FrameType | None) -> None:
        interrupted.set()
        sys.unraisablehook = lambda unraisable: None
        raise KeyboardInterrupt

    def watch() -> None:
        while receiver.recv(1) != bytes([signal.SIGINT]):
            pass
        time.sleep(SECONDS_TO_TIDY)
        _leave_interrupted()

    signal.signal(signal.SIGINT, interrupt)
    threading.Thread(target=watch, daemon=True).start()
    return interrupted


def _leave_interrupted() -> NoReturn:
    with _leaving:
        click.echo("Interrupted: unfinished work was not saved.", err=True)
        # A transaction is safe from any exit, and a normal one would wait for the kernels.
        os._exit(130)
