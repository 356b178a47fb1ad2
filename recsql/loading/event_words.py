"""What the values of an event column mean: which are the goal, and which count against an item."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from recsql.errors import InputError
from recsql.loading.names import listed, simplified

# Strongest first. The goal is the strongest kind that the log has.
_POSITIVE = (
    "buy bought purchase purchased order ordered transaction sale sold booking booked",
    "like liked love loved thumbs_up upvote 👍 favourite favorite fav",
    "cart add_to_cart added_to_cart add_cart basket add_to_basket wishlist add_to_wishlist "
    "checkout begin_checkout save saved bookmark collect share rate rating review comment",
    "play played watch watched listen listened read download stream",
    "view viewed click clicked pv page_view view_item product_view detail visit open browse",
)
_NEGATIVE = "dislike disliked thumbs_down downvote 👎 hide hidden not_interested skip skipped"
_RETURNED = "return returned refund refunded cancel cancelled canceled cancellation"
_NEUTRAL = "impression search remove_from_cart remove unlike"
_THUMBS_COLUMN = re.compile(r"(is)?liked?|thumbs?(up)?|vote(dup)?|recommended|rating|feedback")
_DONE = (
    "complete completed paid shipped delivered fulfilled processing invoiced approved confirmed "
    "partially_refunded"
)


class Vocabulary(NamedTuple):
    positive: Sequence[str]
    negative: str = ""
    returned: str = ""
    neutral: str = ""

    @property
    def kinds(self) -> list[str]:
        return [*self.positive, self.negative, self.returned, self.neutral]


class EventWords(NamedTuple):
    goal: list[str]
    negative: list[str]
    returned: list[str]


def _vocabulary(column: str) -> Vocabulary:
    name = simplified(column)
    if name.endswith(("status", "state")):
        # A cancelled line is the purchase itself, so it must not cancel an earlier one.
        return Vocabulary([_DONE], neutral=f"{_RETURNED} failed voided pending on_hold unavailable")
    if _THUMBS_COLUMN.fullmatch(name):
        up = f"{_POSITIVE[1]} true yes y up positive 1 1.0"
        return Vocabulary(
            [up], f"{_NEGATIVE} false no n down negative 0 -1 0.0 -1.0", "", "neutral"
        )
    return Vocabulary(_POSITIVE, _NEGATIVE, _RETURNED, _NEUTRAL)


def _matching(words: str, seen: Iterable[str]) -> list[str]:
    """Those of `seen` that spell one of `words`, as `Add To Cart` does."""
    usual = set(map(_bare, words.split()))
    return [event for event in seen if _bare(event) in usual]


def _bare(event: str) -> str:
    return re.sub(r"[\s_]|(?<=\w)-", "", event)


def _unknown(column: str, seen: Sequence[str]) -> list[str]:
    known = _matching(" ".join(_vocabulary(column).kinds), seen)
    return [event for event in seen if event not in known]


def are_usual(column: str, seen: Sequence[str]) -> bool:
    """Whether these values are all usual events, of more than one kind."""
    return tell_apart(column, seen) and not _unknown(column, seen)


def tell_apart(column: str, seen: Sequence[str]) -> bool:
    """Whether some of these values are usual events of one kind, and some of another."""
    return sum(bool(_matching(words, seen)) for words in _vocabulary(column).kinds) > 1


def resolve(
    source: str,
    column: str,
    seen: Sequence[str],
    goal: Sequence[str] | None,
    negative: Sequence[str] | None,
) -> EventWords:
    """Sort the events `seen`, by the options or as usual words.

    The lists also hold the usual words that were not seen, for rows that are inserted later.
    """
    usual = _vocabulary(column)
    named = {*(goal or ()), *(negative or ())}
    free = [event for event in seen if event.strip() not in named]

    def spelt(words: str) -> list[str]:
        return sorted({*words.split(), *_matching(words, free)} - named)

    def as_seen(given: Sequence[str]) -> list[str]:
        return sorted({*given, *(event for event in seen if event.strip() in given)})

    against = [] if negative == () else [*as_seen(negative or ()), *spelt(usual.negative)]
    returned = spelt(usual.returned) if _matching(usual.returned, free) else []
    if goal:
        if seen and not {event.strip() for event in seen} & set(goal):
            raise InputError(
                f"{source}: goal names {listed(goal)}, but column {column!r} holds {listed(seen)}"
            )
        return EventWords(as_seen(goal), against, returned)

    present = (tier for tier, words in enumerate(usual.positive) if _matching(words, free))
    strongest = next(present, None)
    unknown = _unknown(column, free)
    if len(unknown) > (strongest is None):  # a lone unusual word can only be the goal
        example = _matching(usual.positive[strongest], free) if strongest is not None else unknown
        raise InputError(
            f"{source}: column {column!r} holds the events {listed(seen[:30])}: say which to "
            f"predict, as in goal={example[0]!r}, and any that count against an item with "
            "negative=, or give columns={'event': None} if all rows count alike"
        )
    goals = spelt(" ".join(usual.positive[: (strongest or 0) + 1]))
    return EventWords([*unknown, *goals], against, returned)
