"""Live lists for many users through the fit's kernel, which sums links far sooner than a join.

SQL still reads the events, filters the items, predicts, gates and ranks.
"""

from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.kernels.arrays import joined
from recsql.kernels.events import Events
from recsql.kernels.sparse import group_rows
from recsql.runtime.sqlfiles import script
from recsql.runtime.threads import row_ranges, thread_map
from recsql.serving.calls import call
from recsql.serving.rules import Question
from recsql.stages.candidates.channel import CHANNELS, Channel, packed
from recsql.stages.ordering.features import POOL, Describer, offers_of
from recsql.stages.ordering.histories import Timing
from recsql.stages.ordering.network import Network
from recsql.store.database import record, registered, transaction

USERS_PER_TASK = 125


class Shortlister:
    """Answers as `recommend_many` does, for a question with no rules."""

    def __init__(self, question: Question, n: int, model: str) -> None:
        self._con, self._arguments, self._n, self._model = (
            question.con,
            question.arguments,
            n,
            model,
        )
        self._fitted_at = None

    def lists(self, users: str) -> pl.DataFrame:
        con, model = self._con, self._model
        thresholds = {name: self._arguments.get(name) for name in ("alpha", "beta", "gamma")}
        with transaction(con):  # so that all of it is of one fit
            info = record(con, script("queries/serving/order"), {"model": model})
            if info["fitted_at"] != self._fitted_at:
                self._describer, self._fitted_at = self._read(info), info["fitted_at"]
            moments = call(con, "_asked_events", users, model)
            events = _events(moments, len(call(con, "_askers", users)))
            with (
                registered(con, "_recsql_moments", moments.to_arrow()),
                registered(con, "_recsql_shortlists", self._shortlists(events, info)),
            ):
                tables = users, "_recsql_moments", "_recsql_shortlists"
                return call(con, "_shortlisted", *tables, self._n, model, **thresholds)

    def _read(self, info: dict[str, Any]) -> Describer:
        con, model = self._con, self._model
        items = pl.DataFrame(con.sql(script("queries/serving/items"), params={"model": model}))
        filters = (self._arguments.get(name) for name in ("allow", "deny", "among"))
        offered = np.zeros(len(items), bool)
        offered[call(con, "_allowed", model, *filters)["item_no"].to_numpy()] = True
        links = [_channel(con, model, number, len(items)) for number in range(len(CHANNELS))]
        is_new = items["events"].to_numpy() == 0
        offers = offers_of(items["popularity"].to_numpy(writable=True), is_new, offered)
        traits = items["traits"].explode().to_numpy(writable=True).reshape(len(items), -1)
        timing = Timing(info["clock"], info["now"], info["horizon"])
        return Describer(packed(links), offers, traits, is_new, info["repeats"], timing)

    def _shortlists(self, events: Events, info: dict[str, Any]) -> pa.Table:
        describer = self._describer
        network = Network(np.array(info["hidden"]), np.array(info["output"]))
        with_own = self._arguments.get("include_rated", info["include_rated"])
        n = min(self._n, len(describer.is_new))
        candidates = max(info["candidates"], n)
        size = candidates if info["predictor"] else n  # only ratings reorder them

        def some(low: int, high: int) -> tuple[Any, ...]:
            rows, *best = describer.best_items(
                events.slice(low, high), network, size, with_own, max(POOL, candidates)
            )
            return rows + low, *best

        tasks = row_ranges(events.n_rows, USERS_PER_TASK) or [(0, 0)]
        rows, items, relevance = joined(thread_map(some, tasks))
        columns = {"asker": rows + 1, "item_no": items, "relevance": relevance}
        columns |= {"is_new": describer.is_new[items]}
        return pa.table(columns | {"has_history": np.diff(events.indptr)[rows] > 0})


def _channel(con: Connection, model: str, number: int, n_items: int) -> Channel:
    arguments = {"model": model, "channel": number}
    links = con.execute(script("queries/serving/links"), arguments).fetchnumpy()
    sources, targets, weight, liked = links.values()
    liked = group_rows(sources, targets, liked, n_items)[2] if liked.any() else liked[:0]
    return Channel(*group_rows(sources, targets, weight, n_items), liked)


def _events(moments: pl.DataFrame, n_askers: int) -> Events:
    """A row for each asker, from 0."""
    moments = moments.sort("asker", "step")
    each = np.repeat(np.arange(len(moments)), moments["events"].to_numpy())
    asker, items, values, step, quantity = (
        moments[name].to_numpy()[each] for name in ("asker", "item_no", "value", "step", "quantity")
    )
    indptr = np.searchsorted(asker, np.arange(n_askers + 1) + 1)
    return Events(0, indptr, items, values, step, quantity, np.zeros_like(items))
