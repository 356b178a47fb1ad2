"""Turning a file's bytes into lines of text."""

import re
from collections.abc import Iterator
from itertools import islice

from recsql.errors import InputError, LimitError
from recsql.loading.files import File

MAX_LINE = 1_000_000
UTF8 = "utf-8-sig"
_SAMPLE_LINES = 500


def encoding_of(file: File, stated: str | None) -> str:
    """Unicode if it is, else the stated encoding, else Windows-1252 if that gives sound text.

    Other code pages cannot be told apart with certainty, so they are only ever suggested.
    """
    if _decodes(file, UTF8) and not _has_wide_characters(file):
        return UTF8
    from charset_normalizer import from_bytes

    with file.path.open("rb") as stream:
        sample = stream.read(2**16)
        stream.seek(0)
        unusual = b"".join(islice((line for line in stream if not line.isascii()), _SAMPLE_LINES))
    wide = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
    if _has_wide_characters(file):
        match = from_bytes(sample, cp_isolation=wide, threshold=1).best()
        candidates = [match.encoding] if match else []
    elif stated:
        candidates = [stated]
    else:
        words = b" ".join(re.findall(rb"[\w\x80-\xff]*[\x80-\xff][\w\x80-\xff]*", unusual))
        # Latin-1 differs only in accepting the five bytes that Windows-1252 leaves out.
        western = ["cp1252", "latin_1"]
        candidates = western if from_bytes(words, cp_isolation=western, threshold=0.6) else []
    for candidate in candidates:
        if _decodes(file, candidate):
            return candidate
    guess = from_bytes(unusual or sample).best()
    hint = f", such as encoding={guess.encoding!r}" if guess else ""
    raise InputError(
        f"{file.name} is not text in UTF-8, UTF-16 or {stated or 'Windows-1252'}: "
        f"name its encoding{hint}"
    )


def _has_wide_characters(file: File) -> bool:
    with file.path.open("rb") as stream:
        start = stream.read(64)
    return start.count(0) > len(start) // 8 or start.startswith((b"\xff\xfe", b"\xfe\xff"))


def _decodes(file: File, encoding: str) -> bool:
    try:
        with file.path.open(encoding=encoding, newline="") as text:
            while text.read(2**20):
                pass
    except UnicodeError:
        return False
    return True


def lines(file: File, encoding: str) -> Iterator[str]:
    """Each line with its ending, whichever kind that is."""
    with file.path.open(encoding=encoding, newline="") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise LimitError(
                    f"{file.name}, line {number}: longer than the limit of {MAX_LINE:,} characters"
                )
            yield line
