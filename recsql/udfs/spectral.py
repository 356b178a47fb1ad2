"""`recsql_spectral_embedding(ids, features, weights, dimensions, seed)`, an Arrow UDF.

The three lists are the edges of a graph W between ids and features, both whole numbers. The
result is a list of (id, coordinates): the rows of U·Σ in the truncated SVD of

    W[i, f] / √((degree(i) + mean degree of ids) × (degree(f) + mean degree of features))

where a degree is a sum of absolute weights. Adding the means keeps thinly linked nodes, and
small disconnected parts, from taking the leading dimensions.
"""

from functools import partial

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from recsql.errors import InputError, OptionError
from recsql.kernels.arrays import Floats, Ints, Shard
from recsql.kernels.product import multiply
from recsql.kernels.sparse import group_rows
from recsql.sparse.lowrank import truncated_svd
from recsql.sparse.matrix import transpose
from recsql.udfs.columns import numbered, one_list, records, vectors
from recsql.udfs.function import ArrowFunction

NAME = "recsql_spectral_embedding"
MAX_DIMENSIONS = 1000
POWER_STEPS = 8


def register(con: Connection) -> None:
    FUNCTION.register(con)


def embed(graph: Shard, dimensions: int, seed: int) -> Floats:
    """Call the function on the graph: a row of coordinates for each of its rows."""
    lists = map(one_list, (graph.rows() - graph.first, graph.columns, graph.values))
    points = FUNCTION(*lists, pa.array([dimensions], "int32"), pa.array([seed]))[0].values
    coordinates = np.zeros((graph.n_rows, dimensions), np.float32)
    flat = points.field("coordinates").flatten().to_numpy()
    coordinates[points.field("id").to_numpy()] = flat.reshape(-1, dimensions)
    return coordinates


def degree_scale(nodes: Ints, weights: Floats, n_nodes: int) -> Floats:
    """1 / √(degree + mean degree) of each node. The mean is over nodes that have an edge."""
    degrees = np.bincount(nodes, np.abs(weights), n_nodes)
    mean = degrees.sum() / np.count_nonzero(degrees) if degrees.any() else 1.0
    return ((degrees + mean) ** -0.5).astype(np.float32)


def _embed_batch(
    ids: pa.Array, features: pa.Array, weights: pa.Array, dimensions: pa.Array, seeds: pa.Array
) -> pa.Array:
    calls = zip(ids, features, weights, dimensions.to_pylist(), seeds.to_pylist(), strict=True)
    graphs = [_embed_graph(i.values, f.values, w.values, *settings) for i, f, w, *settings in calls]
    offsets = np.cumsum([0, *map(len, graphs)], dtype=np.int32)
    return pa.ListArray.from_arrays(offsets, pa.concat_arrays(graphs))


def _embed_graph(
    ids: pa.Array, features: pa.Array, weights: pa.Array, dimensions: int, seed: int
) -> pa.Array:
    if not len(ids) == len(features) == len(weights):
        raise InputError(f"{NAME} needs ids, features and weights of the same length")
    if not 1 <= dimensions <= MAX_DIMENSIONS or seed < 0:
        raise OptionError(f"{NAME} needs 1 to {MAX_DIMENSIONS} dimensions and a seed from 0")
    edges = pa.record_batch({"id": ids, "feature": features, "weight": weights}).drop_null()
    values = edges["weight"].to_numpy().astype(np.float32)
    if not np.isfinite(values).all():
        raise InputError(f"{NAME} needs finite weights")
    row_ids, (rows,) = numbered(edges["id"].to_numpy())
    feature_ids, (columns,) = numbered(edges["feature"].to_numpy())
    row_scale = degree_scale(rows, values, len(row_ids))
    values = values * row_scale[rows] * degree_scale(columns, values, len(feature_ids))[columns]
    graph = Shard(0, *group_rows(rows, columns, values, len(row_ids)))
    points = _leading_coordinates(graph, len(feature_ids), dimensions, seed)
    return records(id=row_ids, coordinates=vectors(points))


def _leading_coordinates(graph: Shard, n_features: int, dimensions: int, seed: int) -> Floats:
    """U·Σ, with zeros in the dimensions past the graph's rank."""
    times, back = (partial(multiply, *side[1:]) for side in (graph, transpose([graph], n_features)))
    points, _ = truncated_svd(times, back, n_features, dimensions, POWER_STEPS, seed)
    # A singular vector's sign is arbitrary; this one does not depend on rounding.
    points[:, np.sum(points**3, axis=0) < 0] *= -1
    return np.pad(points, [(0, 0), (0, dimensions - points.shape[1])])


FUNCTION = ArrowFunction(
    NAME,
    _embed_batch,
    ("BIGINT[]", "BIGINT[]", "DOUBLE[]", "INTEGER", "BIGINT"),
    "STRUCT(id BIGINT, coordinates FLOAT[])[]",
)
