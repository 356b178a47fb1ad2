"""Reading all that a report shows. Its size does not depend on the size of the data."""

import json
from dataclasses import dataclass
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import ModelError, unknown_model
from recsql.reporting.verdict import Row, Verdict, judge
from recsql.runtime.progress import log
from recsql.runtime.sqlfiles import script
from recsql.store.database import scalar

MOST_CLUSTERS = 20
MOST_MAPPED_USERS = 3000
SAMPLE_USERS = 3
SAMPLE_LENGTH = 5
SAMPLE_CAUSES = 2


@dataclass(frozen=True)
class Contents:
    model: Row
    verdicts: list[Verdict]
    cautions: list[str]
    heat_map: pl.DataFrame
    frontier: pl.DataFrame
    clusters: pl.DataFrame
    cluster_map: pl.DataFrame
    distances: pl.DataFrame
    training_curves: pl.DataFrame
    samples: list[Row]

    @property
    def headline(self) -> str:
        return self.verdicts[0].headline if self.verdicts else "The model could not be judged."


def gather(con: Connection, name: str) -> Contents:
    def read(query: str, **arguments: Any) -> pl.DataFrame:
        return con.sql(
            script(f"queries/reporting/{query}"), params=arguments | {"model": name}
        ).pl()

    found = read("model")
    if found.is_empty():
        raise unknown_model(name)
    model = found.row(0, named=True)
    model["options"] = json.loads(model["options"])
    cautions = _changes_since_fit(con, model)

    evaluations = read("evaluations").partition_by("split")
    if not evaluations:
        try:
            evaluations = [_evaluate(con, model)]
        except ModelError as error:
            cautions.append(f"The evaluation failed: {error}.")
        if evaluations and model["is_snapshot"]:
            cautions.append(
                "A snapshot keeps no attributes, so this evaluation ran without them. "
                "Evaluate before you publish to judge the model with its attributes."
            )

    clusters = read("clusters", most=MOST_CLUSTERS)
    shown = clusters["cluster"].to_list()
    samples = read("sample_users", most=SAMPLE_USERS).to_dicts()
    for sample in samples:
        sample["list"] = read(
            "explained_list", user=sample["user_id"], length=SAMPLE_LENGTH, causes=SAMPLE_CAUSES
        ).to_dicts()
    return Contents(
        model=model,
        verdicts=[judge(model, evaluation.to_dicts()) for evaluation in evaluations],
        cautions=cautions,
        heat_map=read("heat_map"),
        frontier=read("frontier"),
        clusters=clusters,
        cluster_map=read("cluster_map", clusters=shown, most=MOST_MAPPED_USERS),
        distances=read("distances", clusters=shown),
        training_curves=read("training_curves"),
        samples=samples,
    )


def _changes_since_fit(con: Connection, model: Row) -> list[str]:
    changes = []
    if model["fingerprint"] != scalar(con, script("queries/store/fingerprint")):
        changes.append(
            "The ratings have changed since the fit. The sample lists follow them; "
            "the clusters and the charts do not."
        )
    if model["thresholds_changed"]:
        changes.append(
            "The thresholds have been changed since the fit. The verdict is on tuned thresholds, "
            "not on the ones in use."
        )
    return changes


def _evaluate(con: Connection, model: Row) -> pl.DataFrame:
    from recsql.evaluation.plan import Plan
    from recsql.evaluation.run import evaluate

    log.info("Evaluating the model first. `evaluate` would store the result for later reports.")
    # Given a fit option, even an unchanged one, `evaluate` writes nothing to the database.
    result = evaluate(con, model["model"], seed=model["options"]["seed"])
    return result.with_columns(split=pl.lit(Plan.split), n=Plan.n)
