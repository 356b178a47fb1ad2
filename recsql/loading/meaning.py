"""Deciding from a log's values what its rows mean, and which of them count."""

from dataclasses import dataclass, replace

from recsql.errors import InputError
from recsql.loading import event_words
from recsql.loading.job import Job
from recsql.loading.options import LoadOptions
from recsql.loading.roles import ROLES
from recsql.loading.scale import Histogram, RatingColumn, Scale, find_scale
from recsql.loading.settings import LogSettings
from recsql.loading.sources import Source
from recsql.runtime.sqlfiles import filled
from recsql.store.database import record, scalar

_SIGNS_OF_PURCHASES = {"order_id", "quantity", "event"}
_NEEDS = {
    "goal": "event",
    "negative": "event",
    "scale": "rating",
    "unrated": "rating",
    "guest": "order_id",
}


@dataclass(frozen=True)
class Meaning:
    roles: list[str]
    scale: Scale | None
    keeps_unrated: bool  # whether a row with no rating is a purchase
    settings: LogSettings

    def conditions(self, keeps_guests: bool = True) -> dict[str, str]:
        """What a row needs in order to count, by the reason for which it is otherwise left out."""
        is_someones = "user_id IS NOT NULL"
        if keeps_guests and "order_id" in self.roles:
            is_someones = f"({is_someones} OR order_id IS NOT NULL)"
        needs = {"no id": f"{is_someones} AND item_id IS NOT NULL"}
        if self.scale and not self.keeps_unrated:
            needs["no rating"] = "isfinite(rating)"
            needs[""] = self.scale.condition  # `find_scale` has named these
        elif "quantity" in self.roles and "event" not in self.roles:
            is_rated = f" OR {self.scale.condition}" if self.scale else ""
            needs["a quantity of 0"] = f"(quantity IS DISTINCT FROM 0{is_rated})"
        return needs

    def query(self, rows: str, *, keeps_guests: bool = True, **instead: str) -> str:
        """The rows that count. It stands in a view, so it also judges rows inserted later."""
        columns = {role: role for role in self.roles}
        if not self.scale:
            columns.pop("rating", None)
        elif self.keeps_unrated:
            columns["rating"] = f"CASE WHEN {self.scale.condition} THEN rating END"
        return filled(
            "queries/loading/select",
            columns=", ".join(f"{value} AS {role}" for role, value in (columns | instead).items()),
            rows=rows,
            condition=" AND ".join(self.conditions(keeps_guests).values()),
        )


def find_meaning(
    job: Job, options: LoadOptions, source: Source, found: dict[str, str], rows: str
) -> Meaning:
    """`rows` is the whole log, with a column for each role in `found`."""
    for name, role in _NEEDS.items():
        if getattr(options, name) and role not in found:
            raise InputError(
                f"{name} needs a column of {role}s, and {source.name} has none: "
                f"name it with columns={{{role!r}: ...}}"
            )
    roles = [role for role in ROLES if role in found or role == "user_id"]
    counts = record(job.con, filled("queries/loading/count_roles", rows=rows))
    scale, keeps_unrated = None, True
    if "rating" in found:
        values = job.con.sql(filled("queries/loading/histogram", rows=rows)).fetchnumpy()
        seen = Histogram(values["rating"], values["times"])
        is_named = job.columns.given("rating", list(source.types)) is not None
        is_third = not (source.has_header or is_named)
        column = RatingColumn(source.name, found["rating"], is_named, is_third)
        scale = find_scale(column, seen, options, job.notes)
        keeps_unrated = _keeps_unrated(job, options, found, rows, counts["rows"], seen.total)
        if not (scale or keeps_unrated or (seen.total and seen.ends[1] == 1)):
            raise InputError(f"{source.name} holds no ratings")
    settings = LogSettings(
        clock="time" if counts.get("rated_at") else "sequence" if counts.get("sequence") else None,
        has_ratings=scale is not None,
        has_orders="order_id" in found,
        has_quantity="quantity" in found,
        low=scale.low if scale else None,
        high=scale.high if scale else None,
    )
    if "event" in found:
        is_rating = scale.condition if scale else "false"
        query = filled("queries/loading/event_values", rows=rows, is_rating=is_rating)
        events = [event for event, _ in job.con.execute(query).fetchall()]
        words = event_words.resolve(
            source.name, found["event"], events, options.goal, options.negative
        )
        settings = replace(
            settings, goal=words.goal, negative=words.negative, returned=words.returned
        )
    if scale and keeps_unrated:
        options = replace(options, blank="purchase")
    return Meaning(roles, scale, keeps_unrated, settings.remembering(options))


def _keeps_unrated(
    job: Job, options: LoadOptions, found: dict[str, str], rows: str, total: int, rated: int
) -> bool:
    """A few blanks among ratings are slips, and a melted matrix has one for each unrated pair."""
    if options.blank:
        return options.blank == "purchase"
    if found.keys() & _SIGNS_OF_PURCHASES:
        return True
    if total - rated < max(20, total / 5):
        return False
    return not scalar(job.con, filled("queries/loading/is_every_pair", rows=rows))
