-- The model tables with a given column. duckdb_columns() would bind each of the user's views.
SELECT table_name FROM duckdb_tables()
WHERE database_name = current_database() AND schema_name = 'recsql'
    AND (starts_with(table_name, 'model_') OR table_name = 'thresholds')
    AND regexp_matches(sql, '[( ]"?' || ? || '"? ');
