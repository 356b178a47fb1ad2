"""Arrow UDFs, which hand DuckDB's batches to the kernels. cmf's is with its predictor."""
