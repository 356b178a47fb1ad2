"""Writing figures into the tables of docs/benchmarks.md, each between two comments that name it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Table:
    """The first column names a row. Rows come as in `order`, and then as they were measured."""

    name: str
    columns: Sequence[str]
    order: Sequence[str] = ()

    def row(self, key, cells):
        assert cells.keys() <= set(self.columns), cells
        return Row(self, key, {column: cell(value) for column, value in cells.items()})


class Row(NamedTuple):
    table: Table
    key: str
    cells: dict[str, str]

    def __str__(self):
        cells = "; ".join(f"{column}: {text}" for column, text in self.cells.items() if text)
        return f"{self.table.name} | {self.key} | {cells}"


def cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")
    return "" if value is None else str(value)


def duration(seconds):
    return f"{cell(1000 * float(seconds))} ms" if seconds < 1 else f"{cell(float(seconds))} s"


def with_row(page, row):
    """The page with this row's cells in place of the old ones. The row's other cells stay."""
    table = row.table
    found = re.search(rf"<!-- {re.escape(table.name)} -->\n(.*?)<!-- end -->", page, re.DOTALL)
    lines = [[text.strip() for text in line.split("|")[1:-1]] for line in found[1].splitlines()]
    rows = {line[0]: dict(zip(lines[0], line, strict=True)) for line in lines[2:]}
    rows[row.key] = rows.get(row.key, {table.columns[0]: row.key}) | row.cells
    keys = [key for key in dict.fromkeys([*table.order, *rows]) if key in rows]
    columns = [name for name in table.columns if any(rows[key].get(name) for key in keys)]
    lines = [columns, ["---"] * len(columns)]
    lines += [[rows[key].get(name, "") for name in columns] for key in keys]
    text = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return page[: found.start(1)] + text + page[found.end(1) :]
