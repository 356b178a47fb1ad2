"""A `Matrix` whose shards live on Dask workers, each read from a Parquet partition.

The shards are dealt into one hand for each worker. A map is one task for each hand, which works
through its shards on the worker's threads.
"""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection as Connection

from recsql.kernels.arrays import Longs, Shard, joined
from recsql.runtime.sqlfiles import filled, literal
from recsql.runtime.threads import thread_map
from recsql.sparse.matrix import Matrix, map_shards, shard_bounds, transpose
from recsql.sparse.reading import Builder, built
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

    def transform(
        self, task: Callable[..., Any], *shared: Any, bounds: Longs | None = None
    ) -> Matrix:
        own = [(None,)] * len(self._hands)
        hands = self._workers.keep(map_shards, own, (task, shared), self._hands)
        bounds = self.bounds if bounds is None else bounds
        return RemoteMatrix(self._workers, hands, bounds, self.n_columns)

    def transposed(self) -> Matrix:
        blocks = self.transposed_blocks()
        bounds = shard_bounds(np.sum([np.diff(block.indptr) for block in blocks], axis=0))
        parts = [(blocks, *rows) for rows in pairwise(bounds.tolist())]
        return _dealt(self._workers, _merged, parts, bounds, self.n_rows)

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


def remote_matrix(
    con: Connection,
    query: tuple[str, dict[str, Any]],
    shape: tuple[int, int],
    build: Builder,
    workers: Workers,
) -> Matrix:
    """The rows of a query with a column `row_no`, cut as they would be on one machine."""
    rows, arguments = query
    found = con.execute(filled("queries/sparse/row_counts", rows=rows), arguments).fetchnumpy()
    bounds = shard_bounds(np.bincount(found["row_no"], found["entries"], shape[0]).astype(np.int64))
    folder = workers.folder / secrets.token_hex(8)
    shard_of = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    with registered(
        con, "_recsql_shards", pa.table({"row_no": range(shape[0]), "shard": shard_of})
    ):
        copy = filled("queries/sparse/partition", rows=rows, folder=literal(str(folder)))
        con.execute(copy, arguments)
    empty = con.sql(f"FROM ({rows}) LIMIT 0", params=arguments).to_arrow_table()
    parts = [
        (folder / f"shard={number}", empty, build, *ends)
        for number, ends in enumerate(pairwise(bounds.tolist()))
    ]
    return _dealt(workers, _read_shard, parts, bounds, shape[1])


def _dealt(
    workers: Workers, task: Callable[..., Any], parts: list[Any], bounds: Longs, n_columns: int
) -> Matrix:
    count = min(len(workers.addresses()), len(parts))
    hands = workers.deal(thread_map, [(task, parts[hand::count]) for hand in range(count)])
    return RemoteMatrix(workers, hands, bounds, n_columns)


def _read_shard(partition: Path, empty: pa.Table, build: Builder, start: int, stop: int) -> Any:
    table = pq.read_table(partition, use_threads=False) if partition.is_dir() else empty
    return built(table.select(empty.column_names), build, start, stop)


def _merged(blocks: Iterable[Shard], start: int, stop: int) -> Shard:
    pieces = [block.slice(start, stop) for block in blocks]
    rows, columns, values = joined((piece.rows(), piece.columns, piece.values) for piece in pieces)
    order = np.argsort(rows.astype(np.int64) << 32 | columns, kind="stable")
    indptr = np.sum([piece.indptr for piece in pieces], axis=0)
    return Shard(start, indptr, columns[order], values[order])


def _save_transposed(hand: list[Shard], n_columns: int, folder: Path) -> list[Path]:
    block = transpose(hand, n_columns)
    arrays: list[Any] = [block.indptr, block.columns, block.values]
    files = [folder / f"{secrets.token_hex(8)}.npy" for _ in arrays]
    for file, array in zip(files, arrays, strict=True):
        np.save(file, array)
    return files
