SELECT true FROM duckdb_tables()
WHERE database_name = current_database() AND schema_name = 'recsql' AND table_name = 'meta';
