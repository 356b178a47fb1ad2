"""Writing a file so that a reader, or a crash, finds the whole old one or the whole new one."""

import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from recsql.errors import DatabaseError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to, in a private folder. If all goes well, that file becomes `target`.

    It keeps the permissions of a file that it replaces.
    """
    with _workspace(target) as folder:
        draft = folder / f"draft{target.suffix}"
        yield draft
        _sync(draft, os.O_RDWR)  # Windows flushes only what is open for writing
        if target.exists():
            shutil.copymode(target, draft)
        try:
            draft.replace(target)
        except PermissionError as error:
            raise DatabaseError(
                f"{target} cannot be replaced: check its access rights, and on Windows close "
                "every program that has it open"
            ) from error
        if os.name == "posix":  # Windows cannot open a folder
            _sync(target.parent, os.O_RDONLY)


@contextmanager
def _workspace(target: Path) -> Iterator[Path]:
    """A folder beside the target, named for this process. Those of dead processes are removed."""
    if not target.parent.is_dir():
        raise DatabaseError(f"the folder {target.parent} does not exist: make it first")
    prefix = f".{target.name}.publishing-"
    for folder in target.parent.glob(f"{glob.escape(prefix)}[0-9]*-*"):
        pid = folder.name.removeprefix(prefix).partition("-")[0]
        if not folder.name.startswith(prefix + _process_tag(int(pid))):
            shutil.rmtree(folder, ignore_errors=True)
    with TemporaryDirectory(prefix=prefix + _process_tag(os.getpid()), dir=target.parent) as name:
        yield Path(name)


def _process_tag(pid: int) -> str:
    """The id with the start time, since a container gives every run the same id."""
    with suppress(psutil.NoSuchProcess):
        return f"{pid}-{psutil.Process(pid).create_time():.0f}-"
    return "dead"


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
