"""The row of recsql.log_settings: what the loaded log means."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.loading.options import LoadOptions
from recsql.runtime.sqlfiles import script
from recsql.store.database import has_table

_INHERITED = ("unrated", "scale", "blank", "goal", "negative", "guest")
_COVERED = 0.9
# Withdrawing a few best sellers lowers the share, and must not bring them back into the lists.
_STILL_COVERED = 0.7


@dataclass(frozen=True)
class LogSettings:
    clock: str | None = None
    has_ratings: bool = True
    has_orders: bool = False
    has_quantity: bool = False
    low: float | None = None
    high: float | None = None
    goal: list[str] = field(default_factory=list)
    negative: list[str] = field(default_factory=list)
    returned: list[str] = field(default_factory=list)
    catalogue: bool = False
    options: dict[str, Any] = field(default_factory=dict)

    def inherited_by(self, options: LoadOptions) -> LoadOptions:
        """The options of an append: its own, and otherwise those of the earlier loads."""
        unset = (name for name in _INHERITED if getattr(options, name) is None)
        inherited: dict[str, Any] = {name: self.options.get(name) for name in unset}
        return replace(options, **inherited)

    def remembering(self, options: LoadOptions) -> LogSettings:
        kept = {name: getattr(options, name) for name in _INHERITED}
        return replace(self, options=self.options | kept)

    def with_catalogue(self, given: bool | None, coverage: float | None) -> LogSettings:
        """Lists keep to the loaded items if told to, or if those cover most recent events."""
        given = self.options.get("catalogue") if given is None else given
        is_covered = (coverage or 0) >= (_STILL_COVERED if self.catalogue else _COVERED)
        catalogue = coverage is not None and (is_covered if given is None else given)
        return replace(self, catalogue=catalogue, options=self.options | {"catalogue": given})


def read(con: Connection) -> LogSettings:
    con.execute(script("tables/log_settings"))
    for row in con.sql("FROM recsql.log_settings").to_arrow_table().to_pylist():
        return LogSettings(**row | {"options": json.loads(row["options"])})
    return LogSettings()


def write(con: Connection, settings: LogSettings) -> None:
    options = {name: value for name, value in settings.options.items() if value is not None}
    earlier = read(con)
    con.execute("DELETE FROM recsql.log_settings")
    row = asdict(settings) | {"options": json.dumps(options)}
    con.execute(script("queries/loading/record_settings"), row)
    is_same = settings == replace(earlier, catalogue=settings.catalogue, options=settings.options)
    if not is_same and has_table(con, "model_info"):
        con.execute("UPDATE recsql.model_info SET fingerprint = NULL")  # the rows may be the same
