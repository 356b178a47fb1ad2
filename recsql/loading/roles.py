"""Finding the column for each role of a log. Its name and its values must agree."""

import re
from collections.abc import Callable, Sequence

from recsql.errors import InputError
from recsql.loading import event_words, headerless, ids
from recsql.loading.job import Job
from recsql.loading.names import listed, simplified
from recsql.loading.profiles import Sample
from recsql.loading.sources import Source
from recsql.loading.values import is_present

ROLES = ("user_id", "item_id", "rating", "rated_at", "sequence", "order_id", "quantity", "event")
_SESSIONS = re.compile(r"(user)?(session|visit)(id|no|key)?")
_OPINIONS = re.compile(r"score|grade|vote|liked")
_PERHAPS_RATINGS = re.compile(r"(score|rate|grade|vote|mark|points)$")
_PERHAPS_EVENTS = re.compile(r"(type|kind|status|state)$")
_DESCRIPTIONS = re.compile(r"(item|product|article)?desc(ription)?")
_CLOCKS = re.compile(r"(order|invoice|purchase|transaction|event)?time(ofday)?")
_TIME_OF_DAY = r"\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?"
_PERHAPS_TIMES = re.compile(
    r"(?!.*(birth|sign|regist|join|releas|publish|expir)).*(at|date|day|time|on|when)"
)
_ISO_DATE = r"\d{4}-\d\d-\d\d.*"
_MONEY = re.compile(r"price|amount|total|cost|revenue")
_NOT_RATINGS = re.compile(
    rf"{_MONEY.pattern}|quantity|qty|count|plays|clicks|views|units|avg|average|mean"
    r"|(id|no|number)$|^(year|month|day|week|hour|column1|index|unnamed)"
)
_FIRST_SPREADSHEET_DAY = 25569


def find_roles(job: Job, source: Source) -> dict[str, str]:
    """The source's column for each role that it has, and for `title` if it describes its items."""
    names = list(source.types)
    given = {role: name for role in ROLES if (name := job.columns.given(role, names))}
    for name in set(given.values()):
        if len(roles := [role for role in given if given[role] == name]) > 1:
            raise InputError(f"columns names {name!r} as both {roles[0]} and {roles[1]}")
    sample = Sample(job, source)
    found = _Finder(sample, given).all() if source.has_header else headerless.roles(sample, given)
    if title := job.columns.given("title", names):
        found["title"] = title
    return {role: found[role] for role in (*ROLES, "time_of_day", "title") if role in found}


class _Finder:
    def __init__(self, sample: Sample, given: dict[str, str]) -> None:
        self.sample, self.found = sample, given
        self.job, self.source, self.columns = sample.job, sample.source, sample.job.columns

    def all(self) -> dict[str, str]:
        self._take("user_id", lambda: self._id("user_id") or self._first(_SESSIONS))
        self._take("item_id", lambda: self._id("item_id"))
        self._take("order_id", self._order)
        ids.check_found(self.source, self.found)
        self._take("rated_at", self._time)
        self._take("time_of_day", self._time_of_day)
        self._take("sequence", self._sequence)
        self._take("quantity", self._quantity)
        self._take("event", self._event)
        self._take("rating", self._rating)
        self._take("title", self._title)
        for name in self._free():
            self._check_means_nothing(name)
        return self.found

    def _take(self, role: str, find: Callable[[], str | None]) -> None:
        if self._is_open(role) and (name := find()):
            self.found[role] = name

    def _is_open(self, role: str) -> bool:
        return role not in self.found and bool(self.columns.chosen.get(role, True))

    def _free(self) -> list[str]:
        taken = {*self.found.values(), self.columns.given("title", list(self.source.types))}
        return [name for name in self.source.types if name not in taken]

    def _usual(self, role: str) -> list[str]:
        return self.columns.usual(role, self._free())

    def _like(self, pattern: re.Pattern[str]) -> list[str]:
        return [name for name in self._free() if pattern.fullmatch(simplified(name))]

    def _first(self, pattern: re.Pattern[str]) -> str | None:
        return next(iter(self._like(pattern)), None)

    def _which(self, role: str, names: Sequence[str]) -> InputError:
        either = " or ".join(f"columns={ {role: name} }" for name in names)
        return InputError(
            f"{self.source.name}: {listed(names)} could each be {role}: give {either}"
        )

    def _what(self, name: str, *roles: str) -> InputError:
        either = " or ".join(f"columns={ {role: name} }" for role in roles)
        return InputError(
            f"{self.source.name}: of the columns {listed(self.source.types)}, {name!r} may be the "
            f"{' or the '.join(roles)}: give {either}, or columns={ {roles[0]: None} } if it is not"
        )

    def _id(self, role: str) -> str | None:
        if not (names := self._usual(role)):
            return None
        best, *others = names
        if simplified(best) == "customeruniqueid":
            return best
        ending = "asin" if simplified(best) == "asin" else "id"
        for rival in (n for n in others if all(simplified(x).endswith(ending) for x in (best, n))):
            forth, back = self.sample.dependence(rival, best), self.sample.dependence(best, rival)
            if not forth.repeats and back.repeats >= 10 and ending == "id":
                return rival  # the other numbers the lines
            is_plain = simplified(best) == simplified(role) or simplified(rival) in (
                "artistid",
                "variantid",
            )
            if not is_plain and min(forth.agreement, back.agreement) < 1:
                raise self._which(role, [best, rival])
        return best

    def _order(self) -> str | None:
        user = self.found.get("user_id")
        for name in self._usual("order_id"):
            is_flag = simplified(name) in ("purchase", "sale", "cart")
            if is_flag and self.sample.profile(name).distinct <= 2:
                continue
            if not self._counts_orders(name):
                return name
        for name in self._like(re.compile("name")):  # as Shopify calls the order, such as #1001
            if self._holds(name, r"#\d+"):
                return name
        # Visits tie together the rows of people who are not signed in.
        visit = self._first(_SESSIONS)
        has_guests = (
            visit and user and self.source.has(self.job, f"({is_present(user)}) IS NOT TRUE")
        )
        return visit if has_guests else None

    def _time(self) -> str | None:
        names = [name for name in self._usual("rated_at") if not self._holds(name, _TIME_OF_DAY)]
        for name in names:
            profile = self.sample.profile(name)
            is_small = profile.numeric == 1 and profile.high < _FIRST_SPREADSHEET_DAY
            if not (is_small and simplified(name) in ("time", "date")):
                return name
        if names and self._is_open("sequence") and not self._usual("sequence"):
            raise self._what(names[0], "sequence", "quantity")
        dates = [name for name in self._like(_PERHAPS_TIMES) if self._holds(name, _ISO_DATE)]
        dates = [name for name in dates if not self._is_attribute(name)]
        return dates[0] if len(dates) == 1 else None

    def _time_of_day(self) -> str | None:
        names = self._like(_CLOCKS) if "rated_at" in self.found else []
        return next((name for name in names if self._holds(name, _TIME_OF_DAY)), None)

    def _holds(self, name: str, pattern: str) -> bool:
        seen = self.sample.profile(name).commonest
        return bool(seen) and all(re.fullmatch(pattern, text) for text in seen)

    def _sequence(self) -> str | None:
        names = [*self._usual("sequence"), *filter(self._counts_orders, self._usual("order_id"))]
        return next((name for name in names if self.sample.profile(name).is_numeric), None)

    def _counts_orders(self, name: str) -> bool:
        """An order has one customer. A number that many share is a place in each one's history."""
        if "user_id" not in self.found:
            return False
        repeats, agreement = self.sample.dependence(self.found["user_id"], name)
        return agreement < 0.9 or (simplified(name) == "order" and not repeats)

    def _quantity(self) -> str | None:
        for name in self._usual("quantity"):
            if re.search("quantity|qty", simplified(name)):
                return name
            profile = self.sample.profile(name)
            if not profile.is_numeric or self.sample.describes(name, self.found["item_id"]):
                continue
            if simplified(name) != "weight":
                return name
            if self._is_of_purchases() or self._usual("rating"):  # a parcel's, or a sample's
                continue
            if profile.is_like_stars and self._is_open("rating"):
                raise self._what(name, "quantity", "rating")
            if profile.low >= 0:
                return name
        for name in self._like(re.compile("amount")):
            if self.sample.profile(name).low < 0:  # refunds must not pass for purchases
                raise self._what(name, "quantity")
        return None

    def _event(self) -> str | None:
        goal = set(self.job.options.goal or ())
        for name in self._usual("event"):
            profile = self.sample.profile(name)
            if event_words.tell_apart(name, profile.commonest) or goal & set(profile.commonest):
                return name
            is_vague = simplified(name) in ("feedback", "like", "recommended", "reaction")
            if not is_vague and profile.distinct <= 30 and not self._is_attribute(name):
                return name
        for name in self._free():
            is_rating = name in self._usual("rating") or _OPINIONS.fullmatch(simplified(name))
            if is_rating or _PERHAPS_EVENTS.search(simplified(name)):
                profile = self.sample.profile(name)
                if is_rating and (profile.is_numeric or "true" in profile.commonest):
                    continue
                if goal & set(profile.commonest) or event_words.tell_apart(name, profile.commonest):
                    return name
        return None

    def _rating(self) -> str | None:
        """An item's average stands on each of its rows, and is nobody's rating."""
        names = self._usual("rating") or ([] if self._is_of_purchases() else self._like(_OPINIONS))
        if len(names) > 1:
            own = [name for name in names if not self._is_attribute(name, evidence=2)]
            if len(own) != 1:
                raise self._which("rating", own or names)
            return own[0]
        for name in names:
            profile = self.sample.profile(name)
            is_odd = self._is_of_purchases() or (profile.distinct > 5 and not profile.in_halves)
            if is_odd and self.sample.describes(name, self.found["item_id"], 30):
                raise self._what(name, "rating")
            return name
        return None

    def _title(self) -> str | None:
        """A review's title or a customer's name differs from one row of an item to the next."""
        for name in [*self._usual("title"), *self._like(_DESCRIPTIONS)]:
            repeats, agreement = self.sample.dependence(name, self.found["item_id"])
            is_vague = simplified(name) == "name" or (
                simplified(name) == "title" and "rating" in self.found
            )
            if (
                self.source.types[name] == "VARCHAR"
                and agreement > 0.5
                and (repeats or not is_vague)
            ):
                return name
        return None

    def _is_attribute(self, name: str, evidence: int = 10) -> bool:
        keys = (self.found["item_id"], self.found.get("user_id"))
        return any(self.sample.describes(name, key, evidence) for key in keys)

    def _is_of_purchases(self) -> bool:
        has_money = any(_MONEY.search(simplified(name)) for name in self._free())
        return has_money or bool(self.found.keys() & {"order_id", "quantity", "event"})

    def _check_means_nothing(self, name: str) -> None:
        """Ratings or dislikes under an unusual name must not pass for purchases."""
        if "rating" in self.found or _NOT_RATINGS.search(simplified(name)):
            return
        profile = self.sample.profile(name)
        if self._is_open("event") and event_words.are_usual(name, profile.commonest):
            raise self._what(name, "event")
        is_likely = profile.could_be_rating
        if self._is_of_purchases():
            is_likely = profile.is_like_stars and bool(_PERHAPS_RATINGS.search(simplified(name)))
        if is_likely and self._is_open("rating") and not self._is_attribute(name):
            raise self._what(name, "rating")
