"""numba functions: arrays in, arrays out. No DuckDB and no I/O."""
