"""A column's cells as clean text, and the numbers, dates and pieces that the text can hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce

import duckdb
import numpy as np
import polars as pl

from recsql.kernels.arrays import Doubles, Flags, Longs
from recsql.runtime import parsing
from recsql.runtime.parsing import Reading

MISSING = ["", "?", "-", "n/a", "null", "nan", "unknown", "\\n", "[]", "(no genres listed)"]
TRUE = ["1", "1.0", "true", "t", "yes", "y"]
FALSE = ["0", "0.0", "false", "f", "no", "n"]
_TIME_OF_DAY = r"[ tT]\d\d?:\d\d.*$"
_SAMPLE = 2000


@dataclass(frozen=True)
class Cells:
    """Row `rows[c]` of a table holds `texts[codes[c]]`. Missing cells are left out.

    `texts` is in the order of its lower-case form `keys`, and holds one spelling of each key.
    """

    rows: Longs
    codes: Longs
    texts: pl.Series
    keys: pl.Series

    @staticmethod
    def of(column: pl.Series) -> Cells:
        """The cells of a column of text, or of lists of text."""
        rows, texts = _flattened(column)
        spellings = texts.drop_nulls().unique()
        codes = texts.cast(pl.Enum(spellings)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
        return _cleaned(rows[codes >= 0], codes[codes >= 0], spellings)

    @cached_property
    def counts(self) -> Longs:
        """How many cells hold each text."""
        return np.bincount(self.codes, minlength=len(self.texts))

    @property
    def n_rows(self) -> int:
        """How many rows hold anything."""
        return int(np.count_nonzero(np.bincount(self.rows)))

    def share(self, texts: Flags | pl.Series) -> float:
        """The share of the cells that hold one of the flagged texts."""
        return float(self.counts @ np.asarray(texts)) / max(len(self.codes), 1)

    def rewritten(self, texts: pl.Series) -> Cells:
        """The cells with each text replaced by another, by a list of others, or by null."""
        owners, pieces = _flattened(texts)
        sizes = np.bincount(owners, minlength=len(texts))
        repeats = sizes[self.codes]
        shift = np.cumsum(sizes)[self.codes] - np.cumsum(repeats)
        codes = np.repeat(shift, repeats) + np.arange(repeats.sum())
        return _cleaned(np.repeat(self.rows, repeats), codes, pieces)

    def numbers(self) -> Doubles:
        """Each text as a number, or NaN."""
        example = self.texts[int(self.counts.argmax())] if len(self.texts) else ""
        with_unit = parsing.numbers_like(example)
        readings = [
            reduce(Reading.otherwise, [parsing.PLAIN_NUMBER, number, *with_unit[place : place + 1]])
            for place, number in enumerate(parsing.NUMBERS)
        ]
        numbers = _parsed(self.texts, readings).to_numpy()
        return np.where(np.isfinite(numbers), numbers, np.nan)

    def days(self) -> Doubles:
        """Each text as days since 1970, or NaN, in the format that reads the most."""
        dates = _parsed(self.texts.str.replace(_TIME_OF_DAY, ""), parsing.DATES)
        return dates.dt.date().to_physical().cast(pl.Float64).to_numpy()

    def title_years(self) -> pl.Series:
        """The year in each text's closing parentheses, as in "Heat (1995)", or null."""
        return self.keys.str.extract(r"\(((?:1[5-9]|20)\d\d)\)$")

    def split(self, separator: str) -> pl.Series:
        """Each text as a list of pieces, without the brackets and quotes of a printed list."""
        bare = self.texts.str.strip_chars("[]{}").str.split(separator)
        return bare.list.eval(pl.element().str.strip_chars(" '\""))


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})


def _parsed(texts: pl.Series, readings: Sequence[Reading]) -> pl.Series:
    """The texts under the reading that reads most of them."""
    frame = texts.to_frame("text")
    values = [reading.of("text") for reading in readings]
    with _parser().cursor() as con:
        sample = con.from_arrow(frame.gather_every(len(frame) // _SAMPLE + 1).to_arrow())
        unread = sample.select(", ".join(values)).pl().null_count().row(0)
        return con.from_arrow(frame.to_arrow()).select(values[np.argmin(unread)]).pl().to_series()


def _flattened(column: pl.Series) -> tuple[Longs, pl.Series]:
    """Every element of a column, with its row."""
    rows = np.arange(len(column))
    if column.dtype != pl.List:
        return rows, column
    sizes = column.list.len().fill_null(0).to_numpy()
    return np.repeat(rows, sizes), column.explode(empty_as_null=False, keep_nulls=False)


def _cleaned(rows: Longs, codes: Longs, spellings: pl.Series) -> Cells:
    """Cells in which spellings that differ only in case or spacing are one text."""
    text = pl.col("text").str.strip_chars().str.replace_all(r"\s{2,}", " ")
    known = (
        pl.LazyFrame({"text": spellings})
        .with_row_index("spelling")
        .with_columns(text, key=text.str.to_lowercase())
        .filter(~pl.col("key").is_in(MISSING))
        .sort("key", "text")
        .with_columns(code=pl.col("key").rle_id())
        .collect(engine="in-memory")
    )
    code = known["code"].to_numpy().astype(np.int64)
    recode = np.full(len(spellings), -1)
    recode[known["spelling"].to_numpy()] = code
    codes = recode[codes]
    first = np.flatnonzero(np.diff(code, prepend=-1))
    return Cells(rows[codes >= 0], codes[codes >= 0], known["text"][first], known["key"][first])
