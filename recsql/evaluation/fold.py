"""One fold: a fit on its training rows, and the measures of the model and the controls."""

from functools import partial
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.evaluation.controls import GATE_CONTROLS, Controls
from recsql.evaluation.export import open_export
from recsql.evaluation.lists import ListJudge, Row
from recsql.evaluation.plan import Plan
from recsql.evaluation.rivals import Rivals
from recsql.evaluation.splits import Split, cut
from recsql.fitting.pipeline import fit_model
from recsql.fitting.settings import Settings
from recsql.runtime.sqlfiles import script
from recsql.sparse.scaleout import Workers
from recsql.store.database import record, scalar
from recsql.store.resources import scratch_database

MODEL = "default"


def evaluate_fold(
    folder: str,
    fold: int,
    settings: Settings,
    plan: Plan,
    limits: dict[str, Any],
    workers: Workers | None = None,
) -> list[Row]:
    """A row of measures for each method. `folder` holds the exported log and attributes."""
    with scratch_database(limits) as con:
        open_export(con, folder)
        split = cut(con, folder, plan, fold, settings.fit.seed)
        controls = Controls(settings.fit)
        inspect = controls.tune if plan.controls else None
        fit_model(con, MODEL, settings, plan.needs, inspect, workers)
        include_rated = settings.fit.include_rated
        rows = _Measurer(con, plan, split, "all" if include_rated else "new").rows(controls)
        context = split._asdict() | {"n": plan.n, "include_rated": include_rated}
        context["test_ratings"] = scalar(con, "SELECT count(*) FROM test")
        return [{"method": method} | row | context for method, row in rows.items()]


class _Measurer:
    def __init__(self, con: Connection, plan: Plan, split: Split, scope: str):
        self.con, self.plan = con, plan
        self.liked_from = scalar(con, "SELECT liked_from FROM recsql.models")
        self.has_ratings = self.liked_from is not None
        con.execute("CREATE VIEW rated AS FROM test WHERE rating IS NOT NULL")
        self.rivals, self.judge = Rivals(con, plan.n, self.liked_from), None
        if plan.needs.lists:
            if plan.controls:
                self.rivals.tune(split, scope)
            new_users = split.split == "new_users"
            self.judge = ListJudge(con, plan.n, scope, self.liked_from, new_users)

    def rows(self, controls: Controls) -> dict[str, Row]:
        rows = {"model": self._model()}
        if self.judge:
            rows["model"] |= self.judge.measure("model", self.judge.serve)
        if not self.plan.controls:
            return rows
        if self.has_ratings:
            rows["recommend everything"] = self._verdicts("judged_everything")
        rows |= self.rivals.rows(self.judge) if self.judge else {"popularity": {}}
        if thresholds := controls.thresholds.get("popularity"):
            self.con.execute(script("queries/evaluation/popularity"))
            rows["popularity"] |= self._verdicts("judged_popularity", alpha=thresholds.alpha)
        for name in GATE_CONTROLS if self.has_ratings and self.plan.needs.gate else ():
            is_repeat = name != "no gate" and controls.has_no_gate(name)
            rows[name] = rows["no gate"] if is_repeat else self._gate_control(name, controls)
        return rows

    def _model(self) -> Row:
        if not self.has_ratings:
            return {}
        thresholds = record(self.con, "SELECT alpha, beta, gamma FROM recsql.thresholds")
        return self._verdicts("judged_model") | thresholds

    def _gate_control(self, name: str, controls: Controls) -> Row:
        """Turn the fitted model into the control, and measure it in the same way."""
        thresholds = controls.thresholds.get(name)
        if thresholds is None:
            return {}
        is_regrouped = controls.regroup(self.con, MODEL, name)
        self.con.execute("UPDATE recsql.thresholds SET alpha = ?, beta = ?, gamma = ?", thresholds)
        if self.judge is None:
            return self._model()
        # Naming the thresholds makes the lists live: the stored ones are of the model's clusters.
        serve = partial(self.judge.serve, **thresholds._asdict() if is_regrouped else {})
        return self._model() | self.judge.measure(name, serve, apart=False)

    def _verdicts(self, judged: str, **arguments: Any) -> Row:
        query = script(f"queries/evaluation/{judged}")
        self.con.execute(f"CREATE OR REPLACE TEMP TABLE judged AS {query}", arguments)
        arguments = {"liked_from": self.liked_from}
        return record(self.con, script("queries/evaluation/verdict_metrics"), arguments)
