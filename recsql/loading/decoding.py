"""Turning a file's bytes into lines of text."""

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
_WIDE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# Whole words of accents, or signs that are letters only in the Japanese, DOS and Mac encodings.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{3,}|[\x82\x83\x86-\x89].|[a-z]\x8e")


def as_utf8(job: Job, file: File) -> File:
    """The file itself if it is UTF-8, or else a UTF-8 copy."""
    data = file.path.read_bytes()
    is_wide = b"\0" in data[:4096]
    if not is_wide and _is_utf8(data):
        return file
    # Free to choose, the detector takes Western text for a neighbour of it, or for UTF-16.
    among = _WIDE if is_wide else ["cp1252"]
    match = from_bytes(data, cp_isolation=among, threshold=100, preemptive_behaviour=False).best()
    if job.options.encoding and not (is_wide and match):
        text = data.decode(job.options.encoding)
    elif match:
        text = str(match) if is_wide else _western(job, file, data)
    else:
        raise _unknown_encoding(file)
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
    if len(b"".join(_NOT_WESTERN.findall(sample))) > sum(byte > 127 for byte in sample) / 2:
        raise _unknown_encoding(file)
    word = re.findall(rb"\w{0,15}[\x80-\xff][\w\x80-\xff]{0,15}", sample)[0].decode("cp1252")
    job.notes.append(
        f"{file.name}: read as {'a mix of UTF-8 and ' if is_mixed else ''}Windows-1252; "
        f"if {word!r} looks wrong, give encoding="
    )
    return "".join(x.decode("utf-8" if is_mixed and _is_utf8(x) else "cp1252") for x in every)


def _unknown_encoding(file: File) -> InputError:
    return InputError(
        f"{file.name} is neither Unicode nor Western text: name its encoding, "
        "as in encoding='cp1251', or save it as UTF-8"
    )
