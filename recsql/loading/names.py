"""Recognising columns by their names."""

import re
from collections.abc import Iterable, Mapping, Sequence

from recsql.errors import InputError, OptionError

ID_OF = {"users": "user_id", "items": "item_id"}

_USERS = "user customer client member reviewer visitor reader buyer account person profile"
_ITEMS = "item movie product book film article place song track game anime business recipe video"
_TIMES = (
    "ratedat timestamp datetime date time ts createdat ratedon unixreviewtime unixtime ratingdate "
    "reviewdate eventtime purchasedat boughtat orderedat clickedat viewedat orderdate purchasedate "
    "invoicedate updatedat reviewedat"
)


def _id_names(things: str, others: str) -> list[str]:
    suffixes = ("id", "key", "no", "number", "code", "")
    return [
        *(thing + suffix for suffix in suffixes for thing in things.split()),
        *others.split(),
        *(thing + "name" for thing in things.split()),
    ]


# Likeliest first, in lower case and without punctuation.
_USUAL_NAMES = {
    "user_id": _id_names(_USERS, "uid custid"),
    "item_id": _id_names(_ITEMS, "iid isbn asin parentasin sku stockcode artistid artist"),
    "rating": ["rating", "ratings", "stars", "score", "overall", "rate", "grade", "vote", "liked"],
    "rated_at": _TIMES.split(),
    "title": [
        "title",
        *(thing + word for word in ("title", "name") for thing in _ITEMS.split()),
        "name",
    ],
}
# Failing those, a last word that gives the column away, as in Book-Rating.
_USUAL_ENDINGS = {
    "rating": re.compile(r"(?<!avg)(?<!average)(?<!mean)(rating|stars|score)$"),
    "rated_at": re.compile(r"timestamp$"),
}


def simplified(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names)


class ColumnNames:
    """Finds the column for each meaning: the one the user named, or one with a usual name."""

    def __init__(self, chosen: Mapping[str, str | None] | None) -> None:
        if not isinstance(chosen, Mapping | None):
            raise OptionError("columns must be a mapping, such as {'user_id': 'customer'}")
        self.chosen = dict(chosen or {})
        self._seen: dict[str, None] = {}
        for meaning, name in self.chosen.items():
            if meaning not in _USUAL_NAMES or not isinstance(name, str | None):
                raise OptionError(
                    f"columns maps {listed(_USUAL_NAMES)} to names, not {meaning!r} to {name!r}"
                )

    def find(self, meaning: str, names: Sequence[str], first: Sequence[str] = ()) -> str | None:
        """The column of `names` with this meaning. `first` are tried before the usual names."""
        if meaning in self.chosen:
            if not self.chosen[meaning]:
                return None
            if match := _named(self.chosen[meaning], names):
                return match
        taken = {_named(name, names) for name in self.chosen.values()}
        free = {simplified(name): name for name in reversed(names) if name not in taken}
        for usual in (*map(simplified, first), *_USUAL_NAMES[meaning]):
            if usual in free:
                return free[usual]
        ending = _USUAL_ENDINGS.get(meaning)
        matches = [name for key, name in free.items() if ending and ending.search(key)]
        return matches[0] if len(matches) == 1 else None

    def find_id(self, role: str, names: Sequence[str], in_ratings: str | None = None) -> str | None:
        """The id column of a table of users or items. `in_ratings` is its name in the ratings."""
        key = ID_OF[role]
        return self.find(key, names, first=[in_ratings or key, key, "id"])

    def is_header(self, role: str, cells: Sequence[str]) -> bool:
        if role in ID_OF:
            return self.find_id(role, cells) is not None
        return all(self.find(meaning, cells) for meaning in ID_OF.values())

    def saw(self, names: Iterable[str]) -> None:
        self._seen.update(dict.fromkeys(names))

    def check_found(self) -> None:
        """A name in `columns` need not be in every source, but one that is in none is a typo."""
        for meaning, name in self.chosen.items():
            if name and not _named(name, list(self._seen)):
                raise InputError(
                    f"columns names {name!r} as {meaning}, but the columns are {listed(self._seen)}"
                )


def _named(wanted: str | None, names: Sequence[str]) -> str | None:
    if not wanted or wanted in names:
        return wanted or None
    key = simplified(wanted)
    return next((name for name in names if key and simplified(name) == key), None)


def distinct_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Names that differ even to DuckDB, which ignores case. Blank ones go by their place."""
    used = {name.lower() for name in taken}
    result = []
    for place, name in enumerate(names, 1):
        unique = name = name or f"column{place}"
        copies = 1
        while unique.lower() in used:
            copies += 1
            unique = f"{name}_{copies}"
        used.add(unique.lower())
        result.append(unique)
    return result
