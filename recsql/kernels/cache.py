"""Where numba keeps the compiled kernels, and when it takes them for out of date."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from numba.core import caching

_FOLDER = Path(__file__).parent
_IMPORTED = re.compile(r"^from recsql\.kernels\.(\w+) import", re.MULTILINE)


class KernelLocator(caching.InTreeCacheLocator):
    """The first of numba's places that can be written, or else a folder for this process alone."""

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> Self | None:
        if Path(py_file).parent != _FOLDER:
            return None
        locator = cls(py_func, py_file)
        usual = (place.from_function(py_func, py_file) for place in _PLACES)
        found = next(filter(None, usual), None)
        locator._cache_path = found.get_cache_path() if found else _private_folder().name
        return locator

    def get_source_stamp(self) -> bytes:
        return _digest(Path(self._py_file).stem)


_PLACES = (
    caching.UserProvidedCacheLocator,
    caching.InTreeCacheLocator,
    caching.UserWideCacheLocator,
)


@cache
def _digest(module: str) -> bytes:
    """Of a module and all that it imports, since compiled code holds the kernels that it calls."""
    source = (_FOLDER / f"{module}.py").read_text(encoding="utf-8")
    return sha256(source.encode() + b"".join(map(_digest, _IMPORTED.findall(source)))).digest()


@cache
def _private_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="recsql-")


caching.CacheImpl._locator_classes.insert(0, KernelLocator)
