-- What must be known before changing the current database.
SELECT
    path,
    readonly AS read_only,
    EXISTS (
        FROM duckdb_schemas()
        WHERE database_name = current_database() AND lower(schema_name) = 'recsql'
    ) AS has_schema,
    EXISTS (
        FROM duckdb_tables()
        WHERE database_name = current_database() AND schema_name = 'recsql' AND table_name = 'meta'
            AND contains(sql, 'format_version')
    ) AS installed
FROM duckdb_databases()
WHERE database_name = current_database();
