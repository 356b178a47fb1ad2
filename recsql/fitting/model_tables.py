"""Writing what a round has learnt into the model tables."""

from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.fitting.rounds import Round
from recsql.kernels.arrays import Doubles, Floats, Neighbours, Shard, Side, joined
from recsql.runtime.sqlfiles import script
from recsql.stages.candidates.channel import CHANNELS
from recsql.stages.candidates.items import Items
from recsql.stages.candidates.similar import Similar
from recsql.stages.candidates.sources import Sources
from recsql.stages.clustering import Clusters
from recsql.stages.predictors.fitted import Curve, Fitted
from recsql.stages.predictors.unrated import has_attributes
from recsql.stages.training import Training
from recsql.store.database import registered

# A cluster's average of an item leans on the item's mean as on this many raters.
AVERAGE_SHRINKAGE = {"strong": 3.0, "paper": 0.0}
LINKS_PER_INSERT = 4_000_000


def insert(con: Connection, table: str, model: str, rows: dict[str, Any] | pa.Table) -> None:
    """Add a model's rows, given as columns, to a model table."""
    with registered(con, "_recsql_rows", pa.table(rows)):
        con.execute(
            f"INSERT INTO recsql.{table} BY NAME SELECT ? AS model, * FROM _recsql_rows", [model]
        )


def insert_row(con: Connection, table: str, model: str, row: dict[str, Any]) -> None:
    insert(con, table, model, pa.Table.from_pylist([row]))


def parameters(learnt: Round) -> dict[Side, dict[str, Any]]:
    """The columns of model_users and model_items that the predictor and the clusters give."""
    data, fitted, clusters = learnt.data, learnt.predictor, learnt.clusters
    users = _parameters(data, "user", fitted.user_bias, fitted.user_factors)
    if clusters is not None:
        users |= _memberships(clusters)
    items = _parameters(data, "item", fitted.item_bias, fitted.item_factors)
    if data.scale is not None:
        means = np.concatenate(data.by_item.map(_row_means))
        items["average"] = pa.array(means.round(6), mask=np.isnan(means))
    return {"user": users, "item": items}


def store_users_and_items(con: Connection, model: str, learnt: Round, items: Items | None) -> None:
    columns = parameters(learnt)
    if items is not None:
        columns["item"] |= dict(
            zip(("sales_fast", "sales", "sales_slow"), items.sales.T, strict=True)
        )
        columns["item"] |= {"popularity": items.popularity, "events": items.events}
        columns["item"]["traits"] = _lists(items.traits)
    for side, rows in columns.items():
        with registered(con, "_recsql_rows", pa.table(rows)):
            con.execute(script(f"queries/fitting/store_{side}s"), {"model": model})


def store_neighbours(con: Connection, model: str, fitted: Fitted) -> None:
    if vote := fitted.vote:
        owner, neighbour, weight = edges(vote.neighbours)
        bias = fitted.user_bias if vote.side == "user" else fitted.item_bias
        rows = {f"{vote.side}_no": owner, "neighbour_no": neighbour, "weight": weight}
        rows["neighbour_bias"] = bias[neighbour] * vote.centred
        insert(con, f"model_{vote.side}_neighbours", model, rows)


def store_ratings(con: Connection, model: str, data: Training) -> None:
    for shard in data.by_user.shards():
        rows: dict[str, Any] = {"user_no": shard.rows(), "item_no": shard.columns}
        rows["rating"] = shard.values if data.scale else pa.nulls(len(shard.values), pa.float32())
        insert(con, "model_ratings", model, rows)


def store_averages(con: Connection, model: str, form: str) -> None:
    arguments = {"model": model, "shrinkage": AVERAGE_SHRINKAGE[form]}
    con.execute(script("queries/stages/clustering/cluster_averages"), arguments)


def store_distances(con: Connection, model: str, clusters: Clusters) -> None:
    cluster, other = np.nonzero(np.isfinite(clusters.distances))
    distance = clusters.distances[cluster, other]
    rows = {"cluster": cluster, "other_cluster": other, "distance": distance}
    insert(con, "model_distances", model, rows)


def store_links(con: Connection, model: str, sources: Sources) -> None:
    """In item order, so that a list reads only the parts of the table that its history needs."""
    channels = [sources.channels[name] for name in CHANNELS]
    starts = np.sum([links.indptr for links in channels], axis=0)
    cuts = np.searchsorted(starts, np.arange(0, starts[-1], LINKS_PER_INSERT), side="right") - 1
    for low, high in pairwise([*cuts, len(starts) - 1]):
        parts = [links.rows(number, low, high) for number, links in enumerate(channels)]
        columns = joined(parts)
        order = np.argsort(columns[0], kind="stable")
        names = ("item_no", "linked_no", "weight", "liked_weight", "channel")
        insert(
            con,
            "model_links",
            model,
            {name: column[order] for name, column in zip(names, columns, strict=True)},
        )


def store_similar(con: Connection, model: str, similar: Similar) -> None:
    closest, vectors = similar
    rows = {"item_no": closest.rows(), "similar_no": closest.columns, "similarity": closest.values}
    insert(con, "model_similar", model, rows)
    numbers = np.arange(len(vectors), dtype=np.int32)
    insert(con, "model_item_vectors", model, {"item_no": numbers, "vector": _lists(vectors)})


def predictor_constants(fitted: Fitted, data: Training) -> dict[str, Any]:
    """The columns of model_info that SQL needs in order to predict."""
    if data.scale is None:
        return {}
    low, high = data.scale.low, data.scale.high
    curve = fitted.curve or Curve(low, high if high > low else low + 1, [low, high])
    rise = np.diff(curve.ratings).max() * (len(curve.ratings) - 1)
    slope = float(rise / (curve.stop - curve.start)) or 1.0
    constants = {
        "low": low,
        "high": high,
        "liked_from": data.scale.liked_from,
        "mean_rating": fitted.offset,
        "curve_start": curve.start,
        "curve_stop": curve.stop,
        "curve": [float(rating) for rating in curve.ratings],
        "curve_slope": slope,
    }
    if vote := fitted.vote:
        constants |= {"vote_side": vote.side, "vote_centred": vote.centred}
        constants["vote_damping"] = vote.damping
    if fitted.user_factors is not None:
        constants["factor_damping"] = _factor_damping(
            fitted.user_factors[data.by_user.counts > 0], (high - low) / slope
        )
    return constants


def edges(neighbours: Neighbours) -> tuple[Any, Any, Any]:
    """The used places of a neighbour table, as owner, neighbour and weight."""
    used = neighbours.index >= 0
    owners = np.repeat(np.arange(len(used), dtype=np.int32), used.sum(axis=1))
    return owners, neighbours.index[used], neighbours.weight[used]


def _factor_damping(user_factors: Floats, span: float) -> float:
    """The variance of a rating's noise, about a fifth of the span, over the leading factors'."""
    noise = (span / 5) ** 2
    spread = user_factors.var(axis=0)
    typical = float(np.sum(spread**2) / max(float(spread.sum()), 1e-12))
    return max(noise, 1e-12) / max(typical, 1e-12)


def _parameters(data: Training, side: Side, bias: Floats, factors: Floats | None) -> dict[str, Any]:
    rows = {
        f"{side}_no": np.arange(len(bias), dtype=np.int32),
        "ratings": data.matrix(side).counts,
        "has_attributes": has_attributes(data, side),
        "bias": bias,
    }
    if factors is not None and factors.shape[1]:
        rows["factors"] = _lists(factors)
    return rows


def _lists(table: Floats) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(table.ravel(), table.shape[1])


def _memberships(clusters: Clusters) -> dict[str, Any]:
    x, y = clusters.position.T
    columns = {"cluster": clusters.labels, "membership": clusters.membership, "x": x, "y": y}
    return {name: pa.array(values, mask=clusters.labels < 0) for name, values in columns.items()}


def _row_means(shard: Shard) -> Doubles:
    totals = np.concatenate([[0], np.cumsum(shard.values, dtype=np.float64)])[shard.indptr]
    counts = np.diff(shard.indptr)
    return np.diff(totals) / np.where(counts > 0, counts, np.nan)
