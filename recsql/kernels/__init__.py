"""numba functions: arrays in, arrays out. No DuckDB, and no I/O but the cache of compiled code."""

import sys
from importlib import import_module


class _CacheFirst:
    """Sets up the cache ahead of the first kernel. `arrays` alone must not wait for numba."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        package, _dot, module = name.rpartition(".")
        if package == __name__ and module not in ("arrays", "cache"):
            import_module(f"{__name__}.cache")


sys.meta_path.insert(0, _CacheFirst)
