"""The words of texts, in any script."""

import numpy as np
import polars as pl

from recsql.kernels.arrays import Longs, joined
from recsql.runtime.threads import row_ranges

MOST_CHARACTERS = 5000
TEXTS_AT_ONCE = 20_000
_SCRIPTS = ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar")
# Where spaces do not part the words, or not from their endings, two characters stand for a word.
_UNSPACED = r"[\w&&[" + "".join(rf"\p{{sc={script}}}" for script in _SCRIPTS) + "ー]]"
_WORD = rf"{_UNSPACED}+|[\w--_--{_UNSPACED}]+"
_MARKUP = r"</?[a-z][^<>]*>|&#?\w+;|https?://\S+"
_LATIN_ACCENTS = r"[\u0300-\u036f]"


def count_words(texts: pl.Series) -> list[Longs]:
    """Three columns: a text's number, the hash of a word, and how often that text has it."""
    ranges = row_ranges(len(texts), TEXTS_AT_ONCE)
    return joined(_count(texts[start:stop], start) for start, stop in ranges)


def _count(texts: pl.Series, first: int) -> list[Longs]:
    word = pl.col("word")
    plain = (
        word.str.head(MOST_CHARACTERS)
        .str.normalize("NFKD")
        .str.replace_all(_LATIN_ACCENTS, "")
        .str.normalize("NFC")
        .str.to_lowercase()
        .str.replace_all(_MARKUP, " ")
    )
    runs = (
        pl.DataFrame({"word": texts})
        .with_row_index("text", first)
        .with_columns(plain.str.extract_all(_WORD))
        .explode("word", empty_as_null=False)
        .with_columns(is_unspaced=word.str.contains(f"^{_UNSPACED}"))
    )
    characters = (
        runs.filter("is_unspaced")
        .with_columns(place=pl.int_ranges(word.str.len_chars()))
        .explode("place")
    )
    pairs = characters.select("text", word.str.slice("place", 2))
    singles = characters.select("text", word.str.slice("place", 1))
    words = [
        runs.filter(~pl.col("is_unspaced")).select("text", "word"),
        pairs.filter(word.str.len_chars() == 2),
        singles.filter(word.str.contains(r"\p{sc=Han}")),  # each has a meaning of its own
    ]
    counts = pl.concat(words).group_by("text", word.hash()).len()
    return [column.to_numpy().astype(np.int64) for column in counts]
