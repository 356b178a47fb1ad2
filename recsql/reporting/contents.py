"""Reading all that a report shows. Its size does not depend on the size of the data."""

import json
from dataclasses import dataclass
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import ModelError, unknown_model
from recsql.reporting.comparison import Row
from recsql.reporting.findings import Judgement, judge
from recsql.runtime.progress import log
from recsql.runtime.sqlfiles import script
lazy from recsql.evaluation.run import measure

MOST_CLUSTERS = 20
MOST_MAPPED_USERS = 3000
SAMPLE_USERS = 3
SAMPLE_LENGTH = 5
SAMPLE_CAUSES = 2


@dataclass(frozen=True)
class Contents:
    model: Row
    verdicts: list[Judgement]
    cautions: list[str]
    heat_map: pl.DataFrame
    frontier: pl.DataFrame
    cell_in_use: pl.DataFrame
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
    cautions = _changes_since_fit(model)

    evaluations = list(filter(_can_be_judged, read("evaluations").partition_by("split")))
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
        cell_in_use=read("cell_in_use"),
        clusters=clusters,
        cluster_map=read("cluster_map", clusters=shown, most=MOST_MAPPED_USERS),
        distances=read("distances", clusters=shown),
        training_curves=read("training_curves"),
        samples=samples,
    )


def _changes_since_fit(model: Row) -> list[str]:
    changes = []
    if model["stale_users"]:
        changes.append(
            "The data has changed since the fit. The sample lists follow it; "
            "the clusters and the charts do not."
        )
    if model["thresholds_changed"]:
        changes.append(
            "The thresholds have been changed since the fit. The verdict is on tuned thresholds, "
            "not on the ones in use."
        )
    return changes


def _evaluate(con: Connection, model: Row) -> pl.DataFrame:
    log.info("Evaluating the model first. `evaluate` would store the result for later reports.")
    return measure(con, model["model"])


def _can_be_judged(evaluation: pl.DataFrame) -> bool:
    """Lists that were measured without their noise, as format 1 did, are measured again."""
    return evaluation["lead"].count() > 0 or evaluation["ndcg"].count() == 0
