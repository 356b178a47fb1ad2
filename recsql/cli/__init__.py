"""The `recsql` command. Each subcommand only calls the Python API."""

import io
import logging
import os
import sys
from importlib import import_module

import click

from recsql.cli import ctrl_c, messages
from recsql.cli.output import notice
from recsql.errors import RecsqlError
from recsql.runtime.progress import log, printable

# Lazy, so that Ctrl-C is answered by then: DuckDB is the slowest part of starting.
lazy from recsql.store.database_errors import explained

# Each command's module, in the order of the help. It is imported only when the command runs.
_COMMANDS = {
    "demo": "demo",
    "load": "load",
    "fit": "fit",
    "recommend": "ask",
    "basket": "ask",
    "buy-again": "ask",
    "trending": "ask",
    "bought-together": "ask",
    "rerank": "ask",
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
    "migrate": "manage",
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
        command = getattr(module, cmd_name.replace("-", "_"))
        messages.learn(command)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="recsql-duckdb")
def commands() -> None:
    """A recommender that lives inside a DuckDB file. Start with `recsql demo`."""


def main() -> None:
    log.addHandler(_Notices())
    log.setLevel(logging.INFO)
    _buffer_output()
    interrupted = ctrl_c.watch()
    try:
        with explained(None):
            # On Windows click would expand a * in an id or a condition as if it named files.
            commands(prog_name="recsql", standalone_mode=False, windows_expand_args=False)
    except BaseException as error:
        # An import or a compiler that is interrupted can raise anything.
        if interrupted.is_set():
            ctrl_c.leave()
        if isinstance(error, click.ClickException):
            error.show()
            sys.exit(error.exit_code)
        if not isinstance(error, RecsqlError):
            raise
        click.echo(f"Error: {printable(messages.for_the_shell(str(error)))}", err=True)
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
