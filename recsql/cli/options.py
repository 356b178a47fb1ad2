"""Command-line options made from the API's own option classes."""

from collections.abc import Callable
from dataclasses import Field, fields
from typing import Any

import click

from recsql.runtime.options import Options

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

database_argument = click.argument("db")
model_option = click.option("--model", default="default", show_default=True, help="Which model.")


def mirrored(*classes: type[Options], **own: Decorator) -> Decorator:
    """An option for each field of the classes, or the one in `own`. Left out, it is None."""
    declared: dict[str, Field[Any]] = {}
    for options in classes:
        for field in fields(options):
            declared.setdefault(field.name, field)

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for field in reversed(declared.values()):
            command = (own.get(field.name) or _option(field))(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _option(field: Field[Any]) -> Decorator:
    name = field.name.replace("_", "-")
    flag = f"-{name}" if len(name) == 1 else f"--{name}"
    kind, choices, text = (field.metadata[key] for key in ("kind", "choices", "help"))
    if kind is bool:
        return click.option(f"{flag}/--no-{name}", default=None, help=text)
    if kind is object:
        return click.option(flag, metavar="SOURCE", help=text)
    if field.default is not None:
        text += f"  [default: {field.default}]"
    if not choices:
        return click.option(flag, type=kind, help=text)
    if kind is str:
        return click.option(flag, type=click.Choice(choices), help=text)

    def number_or_choice(value: str) -> Any:
        return value if value in choices else kind(value)

    return click.option(flag, type=number_or_choice, metavar=f"N|{'|'.join(choices)}", help=text)
