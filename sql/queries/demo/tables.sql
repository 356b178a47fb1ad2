SELECT table_name, comment FROM duckdb_tables() WHERE database_name = current_database();
