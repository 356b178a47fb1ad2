"""Recognising columns by their names."""

import re
from collections.abc import Iterable, Mapping, Sequence

from recsql.errors import InputError, OptionError

ID_OF = {"users": "user_id", "items": "item_id"}

_USERS = "user customer client member reviewer visitor reader buyer account person profile"
_ITEMS = "item movie product book film article place song track game anime business recipe video"
_ORDERS = "order invoice basket transaction receipt cart bill purchase sale"
_TIMES = (
    "ratedat timestamp datetime date time ts createdat ratedon unixreviewtime unixtime ratingdate "
    "reviewdate eventtime purchasedat boughtat orderedat clickedat viewedat orderdate purchasedate "
    "invoicedate transactiondate transactiontime eventdate ordertime datecreated placedat playedat "
    "watchedat saledate reviewedat updatedat"
)
_ID_ENDINGS = ("id", "key", "no", "number", "code", "")


def _joined(things: str, endings: Sequence[str]) -> list[str]:
    return [thing + ending for ending in endings for thing in things.split()]


# Likeliest first, in lower case and without punctuation.
_USUAL_NAMES = {
    "user_id": [
        "customeruniqueid",
        *_joined(_USERS, _ID_ENDINGS),
        *_joined("uid custid email customeremail useremail", [""]),
        *_joined(_USERS, ["name"]),
    ],
    "item_id": [
        *_joined(_ITEMS, _ID_ENDINGS),
        *_joined("iid isbn asin parentasin sku lineitemsku productsku stockcode", [""]),
        *_joined("artistid artist variantid", [""]),
        *_joined(f"{_ITEMS} lineitem", ["name"]),
        *_joined("item product", ["description"]),
    ],
    "rating": [
        *_joined("rating ratings stars overall", [""]),
        *_joined("user my your customer review star", ["rating", "stars", "score"]),
    ],
    "rated_at": _TIMES.split(),
    "sequence": _joined("sequence seq step sequenceno sequencenumber seqno visitnumber", [""]),
    "order_id": _joined(_ORDERS, ["id", "no", "number", "num", "nr", "ref", "key", "code", ""]),
    "quantity": _joined(
        "quantity qty units plays playcount listens listencount count clicks views purchases "
        "minutes minuteswatched minutesplayed watchtime playtime hoursplayed msplayed weight",
        [""],
    ),
    "event": [
        *_joined("event action behavior behaviour interaction activity", ["type", "", "name"]),
        *_joined("feedback reaction thumbs thumb thumbsup like isliked votedup recommended", [""]),
        *_joined("clicked isclick purchased bought disliked thumbsdown", [""]),
    ],
    "title": ["title", *_joined(f"{_ITEMS} lineitem", ["title", "name"]), "name"],
}
# Failing those, a last word that gives the column away, as in Book-Rating.
_USUAL_ENDINGS = {
    "rating": re.compile(r"^(?!.*(avg|average|mean|num|total|imdb|^age|content)).*(rating|stars)$"),
    "rated_at": re.compile(r"timestamp$"),
    "quantity": re.compile(r"^(?!.*(stock|inventory|refund|return|total)).*(quantity|qty)"),
}


def simplified(name: str) -> str:
    """A name without its case, its punctuation, or a type such as the one in `rating:float`."""
    return re.sub(r":(token|float)(_seq)?$|[\W_]", "", name.casefold())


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
        return self.given(meaning, names) or next(iter(self.usual(meaning, names, first)), None)

    def given(self, meaning: str, names: Sequence[str]) -> str | None:
        """The column of `names` that the user named for this meaning."""
        return _named(self.chosen.get(meaning), names)

    def usual(self, meaning: str, names: Sequence[str], first: Sequence[str] = ()) -> list[str]:
        """The columns whose names suggest this meaning, likeliest first."""
        if not self.chosen.get(meaning, True):
            return []
        taken = {_named(name, names) for name in self.chosen.values()}
        free = {simplified(name): name for name in reversed(names) if name not in taken}
        usual = dict.fromkeys([*map(simplified, first), *_USUAL_NAMES[meaning]])
        ending = _USUAL_ENDINGS.get(meaning)
        return [free[key] for key in usual if key in free] or [
            name for key, name in reversed(free.items()) if ending and ending.search(key)
        ]

    def find_id(self, role: str, names: Sequence[str], in_ratings: str | None = None) -> str | None:
        """The id column of a table of users or items. `in_ratings` is its name in the ratings."""
        key = ID_OF[role]
        return self.find(key, names, first=[in_ratings or key, key, "id"])

    def is_header(self, role: str, cells: Sequence[str]) -> bool:
        if role in ID_OF:
            return self.find_id(role, cells) is not None
        who = (self.find(meaning, cells, ["session_id"]) for meaning in ("user_id", "order_id"))
        return any(who) and self.find("item_id", cells) is not None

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
