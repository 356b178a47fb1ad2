"""Ids as a person types them: `66,93` is two ids, unless one id is spelt that way."""

import re
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.errors import InputError
from recsql.runtime.sqlfiles import filled
from recsql.serving.calls import id_types, typed_script
from recsql.serving.ids import read_ids

_BETWEEN_NUMBERS = re.compile(r"[,;\s]+")
_BETWEEN_TEXTS = re.compile(r"\s*[,\n]\s*")


class Words(list[str]):
    """Texts from the shell, or a lone text in place of a list, each of which may be several ids."""

    def may_be_several(self) -> bool:
        return any(map(_BETWEEN_NUMBERS.search, self))


def read_items(given: Any, argument: str) -> list[str]:
    """The ids of an argument that lists items, for `split` to finish once the database is open."""
    if isinstance(given, Words):
        return given
    return Words([given]) if isinstance(given, str) else read_ids(given, argument, "item_id")


def split(con: Connection, ids: list[str], column: str) -> list[str]:
    if not Words(ids).may_be_several():
        return ids
    if not _are_texts(con, column):
        return [part for word in ids for part in _BETWEEN_NUMBERS.split(word) if part]
    if not isinstance(ids, Words):
        return ids
    parts = {word: _BETWEEN_TEXTS.split(word.strip()) for word in ids}
    known = _known(con, column, [*parts, *(part for each in parts.values() for part in each)])
    return [
        part
        for word in ids
        for part in ([word] if word in known or known.isdisjoint(parts[word]) else parts[word])
    ]


def filter_ids(con: Connection, ids: list[str], argument: str) -> list[str]:
    """As `split`, but a word that is plainly no id is refused: it would filter nothing."""
    parts = split(con, ids, "item_id")
    doubtful = [part for part in parts if part and not part.isdecimal()]
    if not isinstance(ids, Words) or not doubtful:
        return parts
    if _are_texts(con, "item_id"):
        tables = {name for (name,) in con.execute("SHOW TABLES").fetchall()}
        names = [part for part in doubtful if part in tables or Path(part).is_file()]
        wrong = names and sorted(set(names) - _known(con, "item_id", names))
    else:
        found = con.execute(typed_script(con, "impossible_items"), [doubtful]).fetchall()
        wrong = [part for (part,) in found]
    if wrong:
        raise InputError(
            f"{argument} must hold item ids, and {wrong[0]!r} is none: "
            "for the items of a table or a file, use among= or exclude="
        )
    return parts


def _are_texts(con: Connection, column: str) -> bool:
    return not re.search("INT|DECIMAL|FLOAT|DOUBLE|UUID", id_types(con)[column])


def _known(con: Connection, column: str, texts: list[str]) -> set[str]:
    query = filled("queries/serving/known_ids", column=column, loaded=column.replace("_id", "s"))
    return {text for (text,) in con.execute(query, {"texts": texts}).fetchall()}
