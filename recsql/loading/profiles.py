"""What the first values of a source's columns are like, for telling what each column is."""

from dataclasses import dataclass
from typing import NamedTuple

from recsql.loading.job import Job
from recsql.loading.sources import Source
from recsql.loading.values import is_present
from recsql.runtime.sqlfiles import filled, identifier


class Profile(NamedTuple):
    filled: int
    distinct: int
    numeric: float  # the share of values that are numbers
    low: float
    high: float
    in_halves: bool  # whether all the numbers are whole or end in .5
    commonest: list[str]  # up to 50 values, in lower case

    @property
    def is_numeric(self) -> bool:
        return self.numeric > 0.5

    @property
    def could_be_rating(self) -> bool:
        return self.is_numeric and self.distinct > 1 and max(-self.low, self.high) <= 100

    @property
    def is_like_stars(self) -> bool:
        return self.could_be_rating and self.in_halves and self.low >= -1 and self.high <= 10


class Dependence(NamedTuple):
    repeats: int  # rows whose key has come before: the evidence
    agreement: float  # the share of those that have their key's commonest value


@dataclass(frozen=True)
class Sample:
    job: Job
    source: Source

    def profile(self, column: str) -> Profile:
        parts = {"column": identifier(column), "is_present": is_present(column)}
        return Profile(*self._row("profile", **parts))

    def dependence(self, column: str, key: str) -> Dependence:
        """How far `key` fixes `column`, as an item fixes its title and an order its customer."""
        present = f"{is_present(column)} AND {is_present(key)}"
        parts = {"column": identifier(column), "key": identifier(key), "is_present": present}
        return Dependence(*self._row("dependence", **parts))

    def describes(self, column: str, key: str | None, evidence: int = 10) -> bool:
        """Whether `column` is a fact about the user or item in `key`, and not about the event."""
        if key is None or self.profile(column).distinct < 2:
            return False
        found = self.dependence(column, key)
        return found.repeats >= evidence and found.agreement == 1

    def _row(self, query: str, **parts: str) -> tuple:
        text = filled(f"queries/loading/{query}", source=self.source.relation, **parts)
        return self.job.con.execute(text).fetchall()[0]
