"""Messages name options as Python writes them. Here they become the shell's."""

import ast
import re
import shlex
from typing import Any

import click

# The options that messages may name, by their Python names. The running command adds its own.
_options: dict[str, click.Option] = {}

_QUOTED = r"""(?<!\w)'(?:[^'\\]|\\.)*'|(?<!\w)"(?:[^"\\]|\\.)*\""""
_VALUE = rf"{_QUOTED}|[\[({{](?:{_QUOTED}|[^\])}}])*[\])}}]|True|False|-?\d+(?:\.\d+)?|\.\.\."
_MENTION = re.compile(
    rf"{_QUOTED}"  # a user's own text, which stays as it is
    rf"|(?<![^\s(`])(?P<name>[a-z_]+)=(?P<value>{_VALUE})?(?![\w/])"
    rf"|(?<= )(?P<columns>\{{'\w+': (?:{_QUOTED}|None)\}})"
    r"|^(?P<subject>[a-z_]+)(?= must | needs | maps | names )"
    r"|(?<![^\s(`])(?P<word>[a-z]+(?:_[a-z]+)+)(?![^\s,.:;)`]|\.\w)"
)


def learn(command: click.Command) -> None:
    """Let messages name this command's options, by their flags."""
    for option in command.params:
        if isinstance(option, click.Option):
            _options[_flag(option).lstrip("-").replace("-", "_")] = option


def for_the_shell(message: str) -> str:
    return _MENTION.sub(_translated, message)


def _translated(found: re.Match[str]) -> str:
    name = found["name"] or found["subject"] or found["word"] or (found["columns"] and "columns")
    option = _options.get(name)
    if option is None:
        return found[0]
    if not (written := found["value"] or found["columns"]):
        return _flag(option)
    try:
        return _spelt(option, ast.literal_eval(written))
    except ValueError, SyntaxError:
        return f"{_flag(option)} {written}"


def _spelt(option: click.Option, value: Any) -> str:
    flag = _flag(option)
    if isinstance(value, bool) and option.is_flag:
        return flag if value else next(iter(option.secondary_opts), f"no {flag}")
    if isinstance(value, dict):
        words = [f"{key}={'' if one is None else _word(one)}" for key, one in value.items()]
    else:
        words = [",".join(map(_word, value if isinstance(value, list | tuple) else [value]))]
    return " ".join(f"{flag} {word}" for word in words)


def _word(value: Any) -> str:
    return "..." if value is ... else shlex.quote(str(value))


def _flag(option: click.Option) -> str:
    return "-n" if "-n" in option.opts else max(option.opts, key=len)
