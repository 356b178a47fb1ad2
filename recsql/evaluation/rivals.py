"""The lists that one line of SQL gives: best sellers, and the user's own recent items."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from duckdb import DuckDBPyConnection as Connection

from recsql.evaluation.lists import ListJudge, Row, find_hits
from recsql.evaluation.splits import Split
from recsql.runtime.sqlfiles import script
from recsql.store.database import scalar

TUNING_USERS = 5000
HALVINGS = 10  # of the log's age, down to the shortest half-life that is tried


@dataclass
class Rivals:
    """A half-life is in days, or for a sequence in steps. None is no decay."""

    con: Connection
    n: int
    liked_from: float | None
    selling_half_life: float | None = None
    own_half_life: float | None = None

    def tune(self, split: Split, scope: str) -> None:
        """Choose the half-lives on the latest of the training events, split as the test was."""
        if self._clock is None:
            return
        if self._clock == "sequence" or split.split == "last":
            self._run("inner_last")
        else:
            test = split.test_end - split.cutoff if split.test_end and split.cutoff else None
            self._run("inner_time", seconds=test.total_seconds() if test else None)
        find_hits(self.con, self.liked_from, [scope, "all", "repeat"], TUNING_USERS)
        self._run("past", clock=self._clock, liked_from=self.liked_from)

        def best_sellers(half_life: float | None) -> None:
            self._run("sellers", half_life=half_life, liked_only=True)
            self._lists(scope)

        # A few items make everyone's list, so a short half-life can win by luck.
        self.selling_half_life = self._best(scope, best_sellers, errors=1)
        if self._has_own_items():
            self._run("sellers", half_life=self.selling_half_life, liked_only=True)
            self.own_half_life = self._best("all", partial(self._lists, "all", True), errors=0)

    def rows(self, judge: ListJudge) -> dict[str, Row]:
        self._run("past", clock=self._clock, liked_from=self.liked_from)
        self._run("sellers", half_life=None, liked_only=False)
        rows = {"popularity": judge.measure("popularity", self._lists)}
        if self._clock:
            self._run("sellers", half_life=self.selling_half_life, liked_only=True)
            found = judge.measure("recent best sellers", self._lists)
            rows["recent best sellers"] = found | {"half_life": self.selling_half_life}
        if self._clock or self._has_own_items():
            own_first = partial(self._lists, own_first=True, half_life=self.own_half_life)
            found = judge.measure("own history", own_first)
            rows["own history"] = found | {"half_life": self.own_half_life}
        return rows

    @property
    def _clock(self) -> str | None:
        return scalar(self.con, "SELECT clock FROM recsql.log_settings")

    def _has_own_items(self) -> bool:
        return scalar(self.con, script("queries/evaluation/rivals/has_own_items"))

    def _best(
        self, scope: str, make_lists: Callable[[float | None], None], errors: int
    ) -> float | None:
        """The longest half-life within so many standard errors of the best."""
        longest = math.floor(math.log2(scalar(self.con, "SELECT max(age) FROM past") or 1))
        trials = {}
        for half_life in (None, *(2.0 ** (longest - k) for k in range(HALVINGS))):
            make_lists(half_life)
            [trials[half_life]] = self._run("trial", scope=scope, n=self.n).fetchall()
        best, error = max(trials.values())
        return next(
            half_life for half_life, (ndcg, _) in trials.items() if ndcg >= best - errors * error
        )

    def _lists(self, scope: str, own_first: bool = False, half_life: float | None = None) -> None:
        self._run("lists", scope=scope, own_first=own_first, half_life=half_life, n=self.n)

    def _run(self, name: str, **arguments: object) -> Connection:
        return self.con.execute(script(f"queries/evaluation/rivals/{name}"), arguments)
