"""Measuring lists against the test events: user by user, and for new and repeat items apart."""

from collections.abc import Callable, Sequence
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.runtime.sqlfiles import script
from recsql.serving.lists import buy_again, recommend
from recsql.store.database import registered, scalar

Row = dict[str, Any]

# Only the main scope's lists are stored by the fit. The others are made live, for a sample.
MOST_LIVE_USERS = 20_000
APART = ("new", "repeat")
_BY_SCOPE = {
    "ndcg": "ndcg_{}",
    "ndcg_se": "ndcg_{}_se",
    "lead": "lead_{}",
    "lead_se": "lead_{}_se",
    "test_users": "test_users_{}",
}
COLUMNS = [*_BY_SCOPE, *(name.format(scope) for scope in APART for name in _BY_SCOPE.values())]


def find_hits(
    con: Connection,
    liked_from: float | None,
    scopes: Sequence[str],
    most_users: int,
    whole_scope: str | None = None,
    new_users: bool = False,
) -> None:
    """Make the table `hits`. Users with no earlier event count only if `new_users` says so."""
    arguments: Row = {"liked_from": liked_from, "scopes": list(scopes), "most_users": most_users}
    arguments |= {"whole_scope": whole_scope, "new_users": new_users}
    con.execute(script("queries/evaluation/hits"), arguments)


class ListJudge:
    """Scores each method's lists on the table `test`. The model, as the yardstick, is first."""

    def __init__(
        self, con: Connection, n: int, main: str, liked_from: float | None, new_users: bool
    ) -> None:
        self.con, self.n, self.main = con, n, main
        con.execute(script("queries/evaluation/training_and_test"))
        con.execute(script("queries/evaluation/list_scores"))
        find_hits(con, liked_from, [main, *APART], MOST_LIVE_USERS, main, new_users)
        self.scopes = [scope for (scope,) in con.sql("SELECT DISTINCT scope FROM hits").fetchall()]

    def measure(self, method: str, make_lists: Callable[[str], None], apart: bool = True) -> Row:
        """`make_lists` fills the table `lists` for a scope."""
        row: Row = {}
        for scope in self.scopes:
            if apart or scope == self.main:
                make_lists(scope)
                arguments = {"method": method, "scope": scope, "n": self.n}
                self.con.execute(script("queries/evaluation/score_lists"), arguments)
            if scope == self.main:
                row["coverage"] = scalar(self.con, script("queries/evaluation/coverage"))
        means = self.con.sql(script("queries/evaluation/list_metrics"), params={"method": method})
        for found in means.pl().to_dicts():
            scope = found.pop("scope")
            if scope == self.main:
                row |= found
            if apart and scope in APART:
                row |= {name.format(scope): found[key] for key, name in _BY_SCOPE.items()}
        return row

    def serve(self, scope: str, **changes: Any) -> None:
        """The fitted model's lists, as its users get them."""
        users = self.con.sql("SELECT DISTINCT user_id FROM hits WHERE scope = ?", params=[scope])
        if (scope, self.main) == ("new", "all"):
            changes["include_rated"] = False
        ask = buy_again if scope == "repeat" else recommend
        lists = ask(self.con, users.pl(), self.n, **changes)
        with registered(self.con, "served", lists):
            self.con.execute("CREATE OR REPLACE TEMP TABLE lists AS FROM served")
