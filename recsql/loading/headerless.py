"""The roles of a file's columns by their order: user, item, rating, time."""

import re

from recsql.errors import InputError
from recsql.loading import event_words, ids
from recsql.loading.names import listed
from recsql.loading.profiles import Sample

_LIKE_USERS = re.compile(
    r"(u|c|r|usr|user|cust|customer|member|rev|reviewer)[-_]?\d+|a[0-9a-z]{9,27}|\S+@\S+"
)
_LIKE_ITEMS = re.compile(
    r"(p|i|b|tt|sku|item|prod|product|movie|book)[-_]?\d+|b[0-9a-z]{9}|\d{9}x|97[89]\d{10}"
)


def roles(sample: Sample, given: dict[str, str]) -> dict[str, str]:
    source, chosen = sample.source, sample.job.columns.chosen
    spare = [name for name in source.types if name not in given.values()]
    wanted = ["user_id", "item_id", "rating", "rated_at"]
    if given.keys() & {"quantity", "event"}:
        wanted.remove("rating")
    wanted = [role for role in wanted if role not in given and chosen.get(role, True)]
    if len(spare) > len(wanted) and "rating" in wanted:
        raise InputError(
            f"{source.name} has no header and the columns {listed(source.types)}: "
            "say which is which, as in columns={'rating': 'column3'}"
        )
    found = dict(zip(wanted, spare, strict=False))
    if "user_id" in found and "item_id" in found:
        _check_user_is_first(sample, found["user_id"], found["item_id"])
    if third := found.get("rating"):
        seen = sample.profile(third).commonest
        if event_words.are_usual(third, seen):
            found["event"] = found.pop("rating")
        elif "rated_at" not in found and seen and re.match(r"\d+[-/.]\d+[-/.]\d+", seen[0]):
            found["rated_at"] = found.pop("rating")
    found |= given
    ids.check_found(source, found)
    return found


def _check_user_is_first(sample: Sample, first: str, second: str) -> None:
    """Some publishers put the product first. Codes can show that; plain numbers cannot."""
    one, other = sample.profile(first), sample.profile(second)

    def leans_to_users(seen: list[str]) -> int:
        is_user, is_item = (
            sum(bool(pattern.fullmatch(code)) for code in seen) > len(seen) / 2
            for pattern in (_LIKE_USERS, _LIKE_ITEMS)
        )
        return is_user - is_item

    doubt = leans_to_users(other.commonest) - leans_to_users(one.commonest)
    are_codes = one.filled >= 100 and not other.is_numeric
    if doubt > 0 or (doubt == 0 and are_codes and other.distinct > 2 * one.distinct):
        usual = {"user_id": first, "item_id": second}
        swapped = {"user_id": second, "item_id": first}
        raise InputError(
            f"{sample.source.name} has no header, and {first} ({one.commonest[0]!r}) may be the "
            f"item and {second} ({other.commonest[0]!r}) the user: give columns={swapped} if so, "
            f"or else columns={usual}"
        )
