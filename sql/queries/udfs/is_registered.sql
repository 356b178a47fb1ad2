SELECT count(*) > 0 FROM duckdb_functions() WHERE function_name = ?;
