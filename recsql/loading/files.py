"""Finding the files that a path, pattern, folder or archive stands for, and unpacking them."""

import bz2
import glob
import gzip
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from compression import zstd
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import IO, cast

import psutil

from recsql.errors import InputError, LimitError
from recsql.loading import published

MAX_UNPACKED_BYTES = 16 * 2**30
_MEMORY_PER_BYTE = 3
_CHUNK = 2**22
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
    b"\x28\xb5\x2f\xfd": zstd.open,
    b"\xfd7zXZ": lzma.open,
}
# zipfile raises RuntimeError for a member that needs a password.
_UNPACKING_ERRORS = (RuntimeError, zlib.error, zstd.ZstdError, lzma.LZMAError, zipfile.BadZipFile)


@dataclass(frozen=True)
class File:
    name: str  # as messages call it
    path: Path  # where its unpacked bytes are

    @property
    def pattern(self) -> str:
        """The path as DuckDB's readers take it."""
        return glob.escape(str(self.path.resolve()))


def find(location: str, role: str, scratch: Path) -> list[File]:
    """The files at `location` that hold ratings, users or items."""
    path = Path(location).expanduser()
    if is_bundle(path):
        return from_bundle(path, role, scratch) or _all_of_bundle(path, role, scratch)
    matches = [str(path)] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    # Only what a wildcard matched can be left out: a folder that the pattern names is wanted.
    matches = [m for m in matches if not _is_unfinished(set(Path(m).parts) - set(path.parts))]
    files = [_plain(m, Path(m), scratch) for m in sorted(matches) if not Path(m).is_dir()]
    if not files:
        raise InputError(f"{role}: there is no file, table or view named {location!r}")
    return files


def is_bundle(path: Path) -> bool:
    return path.is_dir() or (path.suffix.lower() == ".zip" and path.is_file())


def from_bundle(bundle: Path, role: str, scratch: Path) -> list[File]:
    """The files in a folder or zip whose names say that they hold this role."""
    members = _members(bundle)
    named = published.files_for(role, members)
    if role == "ratings" and len(named) > 1:
        raise InputError(f"{bundle} holds {' and '.join(named)}: name the one to load")
    return [_plain(str(bundle / name), members[name], scratch) for name in named]


def _all_of_bundle(bundle: Path, role: str, scratch: Path) -> list[File]:
    """A lone file, or the parts of one table."""
    members = _members(bundle)
    are_parts = all(m.suffix == ".parquet" or m.name.startswith("part-") for m in members.values())
    if not members or (len(members) > 1 and not are_parts):
        raise InputError(
            f"{bundle} has no file named like {role}.csv: name a file, or a pattern such as *.csv"
        )
    return [_plain(str(bundle / name), member, scratch) for name, member in members.items()]


def _members(bundle: Path) -> dict[str, Path | zipfile.Path]:
    paths: dict[str, Path | zipfile.Path]
    if bundle.is_dir():
        paths = {str(path.relative_to(bundle)): path for path in bundle.rglob("*")}
    else:
        with readable(str(bundle)):
            archive = zipfile.ZipFile(bundle)
        paths = {name.lstrip("/"): zipfile.Path(archive, name) for name in archive.namelist()}
    return {
        name: path
        for name, path in sorted(paths.items())
        if path.is_file() and path.name[0] != "_" and not _is_unfinished(Path(name).parts)
    }


def _is_unfinished(parts: Iterable[str]) -> bool:
    """Spark and Hadoop write parts under _temporary or a hidden folder, and move them when done."""
    return any(part.startswith((".", "_temporary", "_SUCCESS")) for part in parts)


def _plain(name: str, path: Path | zipfile.Path, scratch: Path) -> File:
    """The file as bytes that can be read twice: unpacked if packed, and saved if a pipe."""
    with readable(name), cast(BufferedReader, path.open("rb")) as stream:
        start = stream.peek(16)
        unpack = next((how for mark, how in _UNPACKERS.items() if start.startswith(mark)), None)
        if not unpack and isinstance(path, Path) and path.is_file():
            return File(name, path)
        unpacked = unpack(stream) if unpack else stream
        with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy:
            while chunk := unpacked.read(_CHUNK):
                check_size(name, copy.tell() + len(chunk))
                copy.write(chunk)
    return File(name, Path(copy.name))


def check_size(name: str, size: int) -> None:
    """Text is held in memory while it is checked, so refuse what cannot fit."""
    limit = min(MAX_UNPACKED_BYTES, psutil.virtual_memory().available // _MEMORY_PER_BYTE)
    if size > limit:
        raise LimitError(
            f"{name} holds more than {limit / 2**20:,.0f} MB unpacked, the limit on this machine: "
            "load it in parts with append, or as Parquet"
        )


@contextmanager
def readable(name: str) -> Iterator[None]:
    """Turn a failure to read a file into one line that names it."""
    try:
        yield
    except (OSError, EOFError, UnicodeError, *_UNPACKING_ERRORS) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name}: {reason}") from error
