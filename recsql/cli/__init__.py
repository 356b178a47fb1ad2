"""The `recsql` command. Each subcommand only calls the Python API."""

import logging
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from recsql.cli.output import printable
from recsql.errors import RecsqlError
from recsql.progress import log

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
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        commands(prog_name="recsql", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except RecsqlError as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(1)
    except (click.Abort, KeyboardInterrupt):
        _interrupted()


def _interrupted() -> NoReturn:
    click.echo("Interrupted: unfinished work was not saved.", err=True)
    # The transaction is rolled back by now. A normal exit would wait for the kernels' threads.
    os._exit(130)
