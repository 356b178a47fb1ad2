"""Live lists for many users through the fit's kernel, which sums links far sooner than a join.

SQL still reads the events, filters the items, predicts, gates and ranks.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.kernels.arrays import Floats, Ints, joined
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


type Scorer = Callable[[Events, Network], tuple[Ints, Ints, Floats]]


class Shortlister:
    """Answers as `recommend_many` does for a question with no rules, and as `buy_again_many`."""

    def __init__(self, question: Question, n: int, model: str) -> None:
        self._con, self._arguments = question.con, question.arguments
        self._n, self._model, self._fitted_at = n, model, None

    def lists(self, users: str) -> pl.DataFrame:
        thresholds = {name: self._arguments.get(name) for name in ("alpha", "beta", "gamma")}
        with self._scored(users, self._shortlists) as (moments, scores):
            tables = users, moments, scores
            return call(self._con, "_shortlisted", *tables, self._n, self._model, **thresholds)

    def reorders(self, users: str) -> pl.DataFrame:
        with self._scored(users, self._own_items) as (_, scores):
            arguments = users, scores, self._n, self._model
            rows = call(self._con, "_scored_reorders", *arguments, **self._arguments)
            return call(self._con, "_askers", users).join(rows, on="asker").drop("asker")

    @contextmanager
    def _scored(self, users: str, scorer: Scorer) -> Iterator[tuple[str, str]]:
        """The names of two tables: the users' events, and their items as `scorer` rates them."""
        con, model, names = self._con, self._model, ("_recsql_moments", "_recsql_scores")
        with transaction(con):  # so that all of it is of one fit
            self._info = info = record(con, script("queries/serving/order"), {"model": model})
            if info["fitted_at"] != self._fitted_at:
                self._describer, self._fitted_at = self._read(info), info["fitted_at"]
            moments = call(con, "_asked_events", users, model)
            events = _events(moments, len(call(con, "_askers", users)))
            with (
                registered(con, names[0], moments.to_arrow()),
                registered(con, names[1], self._scores(events, scorer)),
            ):
                yield names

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

    def _shortlists(self, events: Events, network: Network) -> tuple[Ints, Ints, Floats]:
        info, n = self._info, min(self._n, len(self._describer.is_new))
        with_own = self._arguments.get("include_rated", info["include_rated"])
        candidates = max(info["candidates"], n)
        size = candidates if info["predictor"] else n  # only ratings reorder them
        return self._describer.best_items(events, network, size, with_own, max(POOL, candidates))

    def _own_items(self, events: Events, network: Network) -> tuple[Ints, Ints, Floats]:
        return self._describer.own_items(events, network)

    def _scores(self, events: Events, scorer: Scorer) -> pa.Table:
        network = Network(np.array(self._info["hidden"]), np.array(self._info["output"]))

        def some(low: int, high: int) -> tuple[Any, ...]:
            rows, *best = scorer(events.slice(low, high), network)
            return rows + low, *best

        tasks = row_ranges(events.n_rows, USERS_PER_TASK) or [(0, 0)]
        rows, items, relevance = joined(thread_map(some, tasks))
        columns = {"asker": rows + 1, "item_no": items, "relevance": relevance}
        columns |= {"is_new": self._describer.is_new[items]}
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
