"""Turning a file's bytes into lines of text."""

import codecs
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

lazy from charset_normalizer import from_bytes

from recsql.errors import InputError, LimitError
from recsql.loading.files import File
from recsql.loading.job import Job

MAX_LINE = 1_000_000
UTF8 = "utf-8-sig"
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# Windows-1252 as browsers read it: its five unassigned bytes keep their Latin-1 meaning.
_WINDOWS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
# Whole words of accents, or signs that are letters only in the Japanese, DOS and Mac encodings.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{3,}|[\x81-\x83\x86-\x89\x8d\x8f\x90].|[a-z]\x8e")


def as_utf8(job: Job, file: File) -> File:
    """The file itself if it is UTF-8, or else a UTF-8 copy."""
    data = file.path.read_bytes()
    start = data[:4096]
    is_wide = start.count(0) > len(start) // 8 or start.startswith((b"\xff\xfe", b"\xfe\xff"))
    if not is_wide and _is_utf8(data):
        return file
    # Free to choose, the detector takes Western text for a neighbour of it, or for UTF-16.
    if is_wide and (match := from_bytes(data, cp_isolation=_UNICODE, threshold=100).best()):
        text = str(match)
    elif job.options.encoding:
        text = data.decode(job.options.encoding)
    else:
        text = _western(job, file, data)
    with tempfile.NamedTemporaryFile(dir=job.scratch, delete=False) as copy:
        copy.write(text.encode())
    return File(file.name, Path(copy.name))


def lines(file: File) -> Iterator[str]:
    """Each line with its ending, whichever kind that is."""
    with file.path.open(encoding=UTF8, newline="") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise LimitError(
                    f"{file.name}, line {number}: longer than the limit of {MAX_LINE:,} characters"
                )
            yield line


def _is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode(errors="ignore").encode() == data


def _western(job: Job, file: File, data: bytes) -> str:
    """Windows-1252, or a mix of its lines and UTF-8 ones, as files edited on two systems are."""
    every = data.splitlines(keepends=True)
    accented = [line for line in every if not line.isascii()]
    western = [line for line in accented if not _is_utf8(line)]
    is_mixed = len(western) <= 0.9 * len(accented)
    sample = b"".join(western[:500])
    unusual = len(b"".join(_NOT_WESTERN.findall(sample)))
    if not sample or unusual > sum(byte > 127 for byte in sample) / 2:
        raise InputError(
            f"{file.name} is neither Unicode nor Western text: name its encoding, "
            "as in encoding='cp1251', or save it as UTF-8"
        )
    word = re.findall(rb"\w{0,15}[\x80-\xff][\w\x80-\xff]{0,15}", sample)[0]
    job.notes.append(
        f"{file.name}: read as {'a mix of UTF-8 and ' if is_mixed else ''}Windows-1252; "
        f"if {_from_windows(word)!r} looks wrong, give encoding="
    )
    return "".join(x.decode() if is_mixed and _is_utf8(x) else _from_windows(x) for x in every)


def _from_windows(line: bytes) -> str:
    return codecs.charmap_decode(line, "strict", _WINDOWS)[0]
