"""The controls: what simpler rules achieve, tuned on the same held-out ratings as the model."""

from dataclasses import dataclass, field, replace
from functools import partial

import duckdb
from duckdb import DuckDBPyConnection as Connection

from recsql.fitting import model_tables
from recsql.fitting.rounds import Round
from recsql.fitting.settings import FitOptions
from recsql.fitting.tuning import MODEL, score_held_out
from recsql.runtime.sqlfiles import script
from recsql.stages.gate.thresholds import Thresholds, build_grid, choose_thresholds
from recsql.stages.training import Scale

GATE_CONTROLS = ("no gate", "one cluster", "random clusters")


@dataclass
class Controls:
    """A control that cannot reach the floors has no thresholds."""

    options: FitOptions
    thresholds: dict[str, Thresholds] = field(default_factory=dict)
    clusters: int = 1

    def tune(self, scratch: Connection, first: Round) -> None:
        """Choose each control's thresholds in the first round's scratch database."""
        scale = first.data.scale
        assert scale is not None and first.clusters is not None
        self.clusters = int(first.clusters.labels.max()) + 1
        plain = replace(self.options, gate="never")
        choose = partial(self._choose, scratch, later=first.data.held_out_later)
        for name in GATE_CONTROLS:
            if self.regroup(scratch, MODEL, name):
                score_held_out(scratch, first)
            choose(name, scale, plain if name == "no gate" else self.options)
        scratch.execute(script("queries/evaluation/popularity"))
        scratch.execute(script("queries/evaluation/score_by_popularity"))
        choose("popularity", Scale(0, 1, scale.liked_from), plain)

    def has_no_gate(self, name: str) -> bool:
        """Whether tuning left this control the very threshold of `no gate`."""
        return self.thresholds.get(name) == self.thresholds.get("no gate")

    def regroup(self, con: Connection, model: str, name: str) -> bool:
        """Give the only model in `con` this control's clusters, if it has its own."""
        if name == "no gate":
            return False
        clusters = 1 if name == "one cluster" else self.clusters
        arguments = {"clusters": clusters, "seed": self.options.seed}
        con.execute(script("queries/evaluation/deal_clusters"), arguments)
        con.execute("DELETE FROM recsql.model_averages")
        model_tables.store_averages(con, model, self.options.form)
        return True

    def _choose(
        self, scratch: Connection, name: str, scale: Scale, options: FitOptions, later: bool
    ) -> None:
        build_grid(scratch, scale)
        try:
            self.thresholds[name] = choose_thresholds(scratch, options, later=later)
        except duckdb.InvalidInputException:
            return
