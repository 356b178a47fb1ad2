"""Arrow UDFs that hand DuckDB's batches to the kernels."""
