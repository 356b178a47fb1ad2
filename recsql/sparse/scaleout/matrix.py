"""A `Matrix` whose shards live on Dask workers, each read from a Parquet partition.

The shards are dealt into one hand for each worker. A map is one task for each hand, which works
through its shards on the worker's threads.
"""

import secrets
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection as Connection
from numpy.lib.format import write_array_header_1_0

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
        own, shared = [()] * len(self._hands), (self.n_columns, self._workers.folder)
        stems = self._workers.run(_save_transposed, own, shared, self._hands)
        blocks = [_Mapped.at(stem) for stem in stems]
        bounds = shard_bounds(np.sum([np.diff(block.indptr) for block in blocks], axis=0))
        parts = [(blocks, *rows) for rows in pairwise(bounds.tolist())]
        return _dealt(self._workers, _merged, parts, bounds, self.n_rows)

    def shards(self) -> Iterable[Shard]:
        count = len(self._hands)
        for shard in range(len(self.bounds) - 1):
            hand = self._hands[shard % count]
            yield from self._workers.run(list.__getitem__, [(shard // count,)], (), [hand])

    def whole(self) -> Shard:
        indptr = np.concatenate([[0], np.cumsum(self.counts)])
        return _Mapped.at(_saved(indptr, self.shards(), self._workers.folder))


class _Mapped(Shard):
    """Rows in the shared folder. They travel as a path, and a machine's tasks share their pages."""

    stem: Path

    @classmethod
    def at(cls, stem: Path) -> Shard:
        arrays = (np.load(f"{stem}.{name}", mmap_mode="c") for name in Shard._fields[1:])
        rows = cls(0, *map(np.asarray, arrays))
        rows.stem = stem
        return rows

    def __reduce__(self) -> tuple[Any, ...]:
        return _Mapped.at, (self.stem,)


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


def _save_transposed(hand: list[Shard], n_columns: int, folder: Path) -> Path:
    block = transpose(hand, n_columns)
    return _saved(block.indptr, [block], folder)


def _saved(indptr: Longs, shards: Iterable[Shard], folder: Path) -> Path:
    """Write the shards end to end, holding one at a time, and give the stem of the files."""
    stem, shape = folder / secrets.token_hex(8), (int(indptr[-1]),)
    with (
        stem.with_suffix(".indptr").open("wb") as starts,
        stem.with_suffix(".columns").open("wb") as columns,
        stem.with_suffix(".values").open("wb") as values,
    ):
        np.save(starts, indptr)
        for file, kind in ((columns, "=i4"), (values, "=f4")):
            write_array_header_1_0(file, {"descr": kind, "fortran_order": False, "shape": shape})
        for shard in shards:
            shard.columns.astype(np.int32, copy=False).tofile(columns)
            shard.values.astype(np.float32, copy=False).tofile(values)
    return stem
