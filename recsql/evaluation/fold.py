"""One fold: a fit on its training rows, and the measures of the model and the controls."""

from typing import Any

from duckdb import DuckDBPyConnection as Connection

from recsql.errors import ModelError
from recsql.evaluation.controls import GATE_CONTROLS, Controls
from recsql.evaluation.plan import Plan
from recsql.fitting.lists import shortlists, store_lists
from recsql.fitting.pipeline import fit_model
from recsql.fitting.rounds import Round
from recsql.fitting.settings import Settings
from recsql.runtime.sqlfiles import script
from recsql.serving.lists import recommend
from recsql.sparse.scaleout import Workers
from recsql.store import schema
from recsql.store.database import record, registered, scalar
from recsql.store.resources import scratch_database

MODEL = "default"
Row = dict[str, Any]


def evaluate_fold(
    folder: str,
    fold: int,
    settings: Settings,
    plan: Plan,
    limits: dict[str, Any],
    workers: Workers | None = None,
) -> list[Row]:
    """A row of measures for each method. `folder` holds the exported ratings and attributes."""
    with scratch_database(limits) as con:
        con.execute("SET VARIABLE folder = ?", [folder])
        con.execute("SET VARIABLE fold = ?", [fold])
        con.execute(script("queries/evaluation/fold_sources"))
        tested = scalar(con, "SELECT count(*) FROM test")
        if not tested or not scalar(con, "SELECT count(*) FROM recsql.rating_rows"):
            raise ModelError(f"there are too few ratings for a {plan.split} split")
        schema.install(con)
        controls = Controls(settings.fit)
        inspect = controls.tune if plan.controls else None
        learnt = fit_model(con, MODEL, settings, plan.needs, inspect, workers)
        rows = _Measurer(con, learnt, plan).rows(controls)
        return [row | {"test_ratings": tested} for row in rows]


class _Measurer:
    def __init__(self, con: Connection, learnt: Round, plan: Plan) -> None:
        self.con, self.learnt, self.plan, self.scale = con, learnt, plan, learnt.data.scale
        self.liked_from = self.scale.liked_from if self.scale else None
        con.execute(
            "CREATE TABLE liked AS FROM test WHERE coalesce(rating::FLOAT >= ?::FLOAT, true)",
            [self.liked_from],
        )

    def rows(self, controls: Controls) -> list[Row]:
        rows = [self._model("model")]
        if not self.plan.controls:
            return rows
        if self.scale:
            rows.append(self._everything())
        rows.append(self._popularity(controls))
        for name in GATE_CONTROLS if self.scale and self.plan.needs.gate else ():
            rows.append(self._gate_control(name, controls))
        return rows

    def _model(self, method: str) -> Row:
        row: Row = {"method": method}
        if self.scale:
            row |= self._verdicts("FROM recsql.score('test')")
            row |= record(self.con, "SELECT alpha, beta, gamma FROM recsql.thresholds")
        if self.plan.needs.lists:
            users = self.con.sql("SELECT DISTINCT user_id FROM liked").pl()
            row |= self._lists(recommend(self.con, users, self.plan.n))
        return row

    def _everything(self) -> Row:
        judged = (
            "SELECT rating, true AS recommended, NULL AS basis, "
            "(SELECT avg(rating) FROM recsql.rating_rows) AS predicted_rating FROM test"
        )
        return {"method": "recommend everything"} | self._verdicts(judged)

    def _popularity(self, controls: Controls) -> Row:
        row: Row = {"method": "popularity"}
        if cut := controls.thresholds.get("popularity"):
            self.con.execute(script("queries/evaluation/popularity"))
            row |= self._verdicts(
                "SELECT rating, NULL::DOUBLE AS predicted_rating, NULL AS basis, "
                "coalesce(popularity, 0) >= ? AS recommended "
                "FROM test LEFT JOIN popularity USING (item_id)",
                [cut.alpha],
            )
        if self.plan.needs.lists:
            lists = self.con.sql(
                script("queries/evaluation/popular_lists"), params={"n": self.plan.n}
            )
            row |= self._lists(lists.pl())
        return row

    def _gate_control(self, name: str, controls: Controls) -> Row:
        """Turn the fitted model into the control, and measure it in the same way."""
        con, thresholds = self.con, controls.thresholds.get(name)
        if thresholds is None:
            return {"method": name}
        controls.regroup(con, MODEL, name)
        con.execute("UPDATE recsql.thresholds SET alpha = ?, beta = ?, gamma = ?", thresholds)
        if self.learnt.ranker is not None:
            [(candidates,)] = con.execute(
                "UPDATE recsql.model_info SET fitted_alpha = ?, fitted_beta = ?, fitted_gamma = ? "
                "RETURNING candidates",
                thresholds,
            ).fetchall()
            con.execute("DELETE FROM recsql.model_lists")
            pairs = shortlists(self.learnt.data, self.learnt.ranker, candidates)
            store_lists(con, MODEL, pairs, self.plan.n)
        return self._model(name)

    def _verdicts(self, judged: str, parameters: list[Any] | None = None) -> Row:
        self.con.execute(f"CREATE OR REPLACE TEMP TABLE judged AS {judged}", parameters)
        arguments = {"liked_from": self.liked_from}
        return record(self.con, script("queries/evaluation/verdict_metrics"), arguments)

    def _lists(self, lists: Any) -> Row:
        with registered(self.con, "lists", lists):
            return record(self.con, script("queries/evaluation/list_metrics"), {"n": self.plan.n})
