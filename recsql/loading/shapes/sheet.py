"""Rows whose shape is not known yet, and the long table that is made of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, dropwhile, islice

import pyarrow as pa

from recsql.errors import InputError
from recsql.loading import grid
from recsql.loading.grid import Cells, Row

type Event = tuple[object, ...]  # its line, then its cells
HEAD_ROWS = 300


@dataclass(frozen=True)
class Sheet:
    name: str
    read: Callable[[], Iterable[Row]]
    separator: str = ","
    unit: str = "line"

    def rows(self) -> Iterator[Row]:
        """The rows below any comments, trimmed, and without the blank cells that end them."""
        for line, cells in dropwhile(lambda row: row.is_comment, grid.filled(self.read())):
            texts = [cell.strip(grid.PADDING) for cell in cells]
            while not texts[-1]:
                texts.pop()
            yield Row(line, texts)

    @cached_property
    def head(self) -> list[Row]:
        return list(islice(self.rows(), HEAD_ROWS))

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, {self.unit} {line}: {cause}")

    def long(self, names: Sequence[str], events: Iterable[Event]) -> Cells:
        """The events as a table, whose rows can be traced to their lines."""
        schema = pa.schema([("line", pa.int64()), *((name, pa.string()) for name in names)])
        batches = (zip(*batch, strict=True) for batch in batched(events, 10_000, strict=False))
        table = pa.Table.from_batches((pa.record_batch([*b], schema) for b in batches), schema)
        return Cells(
            grid.trimmed(table.select(names)),
            lambda index: f"{self.name}, {self.unit} {table['line'][index]}",
            separator=self.separator,
        )
