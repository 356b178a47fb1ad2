"""Turning a file's bytes into lines of text."""

import codecs
import re
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from recsql.errors import InputError, LimitError
from recsql.loading.files import File
from recsql.loading.job import Job

MAX_LINE = 1_000_000
UTF8 = "utf-8-sig"
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_SAMPLE_LINES = 500
# Windows-1252 as browsers read it: its five unassigned bytes keep their Latin-1 meaning.
_WESTERN = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
# Whole words of accents, or signs that are letters only in the Japanese, DOS and Mac encodings.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{3,}|[\x81-\x83\x86-\x89\x8d\x8f\x90].|[a-z]\x8e")


def as_utf8(job: Job, file: File) -> File:
    """The file itself if it is UTF-8, or else a UTF-8 copy."""
    with file.path.open("rb") as stream:
        start = stream.read(4096)
    is_wide = start.count(0) > len(start) // 8 or start.startswith((b"\xff\xfe", b"\xfe\xff"))
    if not is_wide and _is_utf8(file):
        return file
    if is_wide:
        text = lines(file, _guess(start, _WIDE) or "utf_16")
    else:
        text = lines(file, job.options.encoding) if job.options.encoding else _western(job, file)
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", newline="", dir=job.scratch, delete=False
    ) as copy:
        try:
            copy.writelines(text)
        except UnicodeError as error:
            raise InputError(f"{file.name} is not text in the expected encoding: {error}") from None
    return File(file.name, Path(copy.name))


def lines(file: File, encoding: str = UTF8) -> Iterator[str]:
    """Each line with its ending, whichever kind that is."""
    with file.path.open(encoding=encoding, newline="") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise LimitError(
                    f"{file.name}, line {number}: longer than the limit of {MAX_LINE:,} characters"
                )
            yield line


def _is_utf8(file: File) -> bool:
    try:
        with file.path.open(encoding="utf-8", newline="") as text:
            while text.read(2**16):
                pass
    except UnicodeError:
        return False
    return True


def _western(job: Job, file: File) -> Iterator[str]:
    """Lines in Windows-1252, or a mix of it and UTF-8, as files edited on two systems are.

    Detectors mistake Windows-1252 for its neighbours, so their guess is only ever suggested.
    """

    def raw_lines() -> Iterator[bytes]:
        return (line.encode("latin_1") for line in lines(file, "latin_1"))

    sample = list(islice((line for line in raw_lines() if not line.isascii()), _SAMPLE_LINES))
    is_mixed = sum(_from_utf8(line) is not None for line in sample) >= len(sample) / 10
    text = b"".join(sample)
    unusual = sum(byte > 127 for byte in text)
    if not is_mixed and len(b"".join(_NOT_WESTERN.findall(text))) > unusual / 2:
        raise InputError(
            f"{file.name} is neither Unicode nor Western text: name its encoding, "
            f"perhaps encoding={_guess(text) or 'cp1251'!r}"
        )
    stray = next((line for line in sample if _from_utf8(line) is None), sample[0])
    word = re.findall(rb"\w{0,15}[\x80-\xff][\w\x80-\xff]{0,15}", stray)[0]
    job.notes.append(
        f"{file.name}: read as {'a mix of UTF-8 and ' if is_mixed else ''}Windows-1252; "
        f"if {_from_western(word)!r} looks wrong, give encoding="
    )
    return ((is_mixed and _from_utf8(line)) or _from_western(line) for line in raw_lines())


def _from_utf8(line: bytes) -> str | None:
    try:
        return line.decode()
    except UnicodeError:
        return None


def _from_western(line: bytes) -> str:
    return codecs.charmap_decode(line, "strict", _WESTERN)[0]


def _guess(sample: bytes, among: list[str] | None = None) -> str | None:
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=among).best()
    return match.encoding if match else None
