"""A `Matrix` whose shards live on Dask workers, each read from a Parquet partition.

The shards are dealt into one hand for each worker. A map is one task for each hand, which works
through its shards on the worker's threads.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection as Connection

from recsql.kernels.arrays import Longs, Shard
from recsql.kernels.sparse import group_rows
from recsql.runtime.sqlfiles import literal, script
from recsql.runtime.threads import thread_map
from recsql.sparse.matrix import Matrix, map_shards, shard_bounds, transpose
from recsql.sparse.scaleout import serialization
from recsql.sparse.scaleout.workers import Workers
from recsql.store.database import registered

T = TypeVar("T")


class RemoteMatrix(Matrix):
    """Of H hands, hand h is the future of the shards h, h + H, h + 2H and so on."""

    def __init__(self, workers: Workers, hands: list[Any], bounds: Longs, n_columns: int) -> None:
        self._workers, self._hands = workers, hands
        self.bounds, self.n_columns = bounds, n_columns

    def map(
        self, task: Callable[..., T], *shared: Any, each: Sequence[tuple[Any, ...]] | None = None
    ) -> list[T]:
        count = len(self._hands)
        own = [(each and each[hand::count],) for hand in range(count)]
        results = self._workers.run(map_shards, own, (task, shared), self._hands)
        return [results[shard % count][shard // count] for shard in range(len(self.bounds) - 1)]

    def transform(self, task: Callable[..., Shard], *shared: Any) -> Matrix:
        own = [(None,)] * len(self._hands)
        hands = self._workers.keep(map_shards, own, (task, shared), self._hands)
        return RemoteMatrix(self._workers, hands, self.bounds, self.n_columns)

    def shards(self) -> Iterable[Shard]:
        count = len(self._hands)
        for shard in range(len(self.bounds) - 1):
            hand = self._hands[shard % count]
            yield from self._workers.run(list.__getitem__, [(shard // count,)], (), [hand])

    def transposed_blocks(self) -> Iterable[Shard]:
        own, shared = [()] * len(self._hands), (self.n_columns, self._workers.folder)
        return _SavedBlocks(self._workers.run(_save_transposed, own, shared, self._hands))


@dataclass(frozen=True)
class _SavedBlocks:
    """Blocks in the shared folder. They are mapped, so that a worker's threads share each one."""

    files: list[list[Path]]

    def __iter__(self) -> Iterator[Shard]:
        for block in self.files:
            yield Shard(0, *(np.asarray(np.load(file, mmap_mode="c")) for file in block))


def remote_matrices(
    con: Connection, ratings: str, n_users: int, n_items: int, workers: Workers
) -> tuple[Matrix, Matrix]:
    """The numbered ratings by user and by item, cut as they would be on one machine."""
    return (
        _partitioned(con, {"ratings": ratings, "side": "user"}, n_users, n_items, workers),
        _partitioned(con, {"ratings": ratings, "side": "item"}, n_items, n_users, workers),
    )


def _partitioned(
    con: Connection, arguments: dict[str, str], n_rows: int, n_columns: int, workers: Workers
) -> Matrix:
    entries = f"({script('queries/sparse/partition')})"
    found = con.execute(f"SELECT row_no, count(*) AS n FROM {entries} GROUP BY 1", arguments)
    rated, sizes = found.fetchnumpy().values()
    counts = np.bincount(rated, sizes, n_rows).astype(np.int64)
    bounds, folder = shard_bounds(counts), serialization.new_path(workers.folder)
    shard_of = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    with registered(con, "_recsql_shards", pa.table({"row_no": range(n_rows), "shard": shard_of})):
        con.execute(
            f"COPY (FROM {entries} JOIN _recsql_shards USING (row_no)) "
            f"TO {literal(str(folder))} (FORMAT parquet, PARTITION_BY shard)",
            arguments,
        )
    parts = [
        (folder / f"shard={number}", *rows, n_columns)
        for number, rows in enumerate(pairwise(bounds.tolist()))
    ]
    count = min(len(workers.addresses()), len(parts))
    hands = workers.deal(thread_map, [(_read_shard, parts[hand::count]) for hand in range(count)])
    return RemoteMatrix(workers, hands, bounds, n_columns)


def _read_shard(partition: Path, start: int, stop: int, n_columns: int) -> Shard:
    types: dict[str, Any] = {"row_no": np.int32, "column_no": np.int32, "rating": np.float32}
    table = pq.read_table(partition, use_threads=False) if partition.is_dir() else None
    rows, columns, values = (
        np.array([] if table is None else table[name], kind) for name, kind in types.items()
    )
    by_column = Shard(0, *group_rows(columns, rows - np.int32(start), values, n_columns))
    return transpose([by_column], stop - start)._replace(first=start)


def _save_transposed(hand: list[Shard], n_columns: int, folder: Path) -> list[Path]:
    block = transpose(hand, n_columns)
    arrays: list[Any] = [block.indptr, block.columns, block.values]
    files = [serialization.new_path(folder).with_suffix(".npy") for _ in arrays]
    for file, array in zip(files, arrays, strict=True):
        np.save(file, array)
    return files
