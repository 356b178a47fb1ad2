-- Whether this database is a snapshot that nobody has added tables to.
SELECT bool_or(table_name = 'snapshot') AND bool_and(schema_name = 'recsql')
FROM duckdb_tables()
WHERE database_name = current_database();
