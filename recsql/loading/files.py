"""Finding the files that a path, pattern, folder or archive stands for, and unpacking them."""

import bz2
import glob
import gzip
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path, PurePath
from typing import IO

import psutil

from recsql.errors import InputError, LimitError
from recsql.loading import published

MAX_UNPACKED_BYTES = 16 * 2**30
_MEMORY_PER_BYTE = 3
_CHUNK = 2**22
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_UNPACKING_ERRORS = (zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@dataclass(frozen=True)
class File:
    name: str  # as messages call it
    path: Path  # where its unpacked bytes are


def find(location: str, role: str, scratch: Path) -> list[File]:
    """The files at `location` that hold ratings, users or items."""
    path = Path(location).expanduser()
    if is_bundle(path):
        return from_bundle(path, role, scratch) or _all_of_bundle(path, role, scratch)
    matches = [str(path)] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    files = [File(match, Path(match)) for match in sorted(matches) if not Path(match).is_dir()]
    if not files:
        raise InputError(f"{role}: there is no file, table or view named {location!r}")
    return [_plain(file, scratch) for file in files]


def is_bundle(path: Path) -> bool:
    return path.is_dir() or (path.suffix.lower() == ".zip" and path.is_file())


def from_bundle(bundle: Path, role: str, scratch: Path) -> list[File]:
    """The files in a folder or zip whose names say that they hold this role."""
    members = published.files_for(role, _members(bundle))
    if role == "ratings" and len(members) > 1:
        raise InputError(f"{bundle} holds {' and '.join(members)}: name the one to load")
    return [_member(bundle, member, scratch) for member in members]


def _all_of_bundle(bundle: Path, role: str, scratch: Path) -> list[File]:
    """A lone file, or the parts of one Parquet table."""
    members = _members(bundle)
    if len(members) != 1 and {PurePath(member).suffix for member in members} != {".parquet"}:
        raise InputError(
            f"{bundle} has no file named like {role}.csv: name a file, or a pattern such as *.csv"
        )
    return [_member(bundle, member, scratch) for member in members]


def _members(bundle: Path) -> list[str]:
    if bundle.is_dir():
        names = [str(path.relative_to(bundle)) for path in bundle.rglob("*") if path.is_file()]
    else:
        with readable(str(bundle)), zipfile.ZipFile(bundle) as archive:
            names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
    return sorted(name for name in names if not PurePath(name).name.startswith((".", "_")))


def _member(bundle: Path, member: str, scratch: Path) -> File:
    name = str(bundle / member)
    if bundle.is_dir():
        return _plain(File(name, bundle / member), scratch)
    with readable(name), zipfile.ZipFile(bundle) as archive:
        entry = archive.getinfo(member)
        check_size(name, entry.file_size)
        if entry.flag_bits & 1:
            raise InputError(f"{name} needs a password: unpack it first")
        with archive.open(member) as packed:
            return _plain(_copied(name, packed, scratch), scratch)


def _plain(file: File, scratch: Path) -> File:
    """The file as bytes that can be read twice: unpacked if compressed, and saved if a pipe."""
    with readable(file.name), file.path.open("rb") as stream:
        for signature, unpack in _UNPACKERS.items():
            if stream.peek().startswith(signature):
                return _copied(file.name, unpack(stream), scratch)
        return file if file.path.is_file() else _copied(file.name, stream, scratch)


def _copied(name: str, stream: IO[bytes] | BufferedIOBase, scratch: Path) -> File:
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy:
        while chunk := stream.read(_CHUNK):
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
    except (OSError, EOFError, UnicodeError, NotImplementedError, *_UNPACKING_ERRORS) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name}: {reason}") from error
