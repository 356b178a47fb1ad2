SELECT view_name, regexp_extract(sql, '(?s)^CREATE VIEW .*? AS (.*);$', 1), comment
FROM duckdb_views()
WHERE database_name = current_database() AND schema_name = 'recsql';
