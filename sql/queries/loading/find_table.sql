-- The table or view called $name, written plainly or quoted, with or without schema and catalog.
-- Columns: catalog, schema, name, is_view, is_here (whether it is stored in the current database).
WITH spelled AS (
    SELECT
        table_catalog,
        table_schema,
        table_name,
        table_type = 'VIEW' AS is_view,
        table_catalog = current_database() AS is_here,
        table_catalog = 'temp' AS is_temporary,
        list_filter(
            [
                CASE
                    WHEN is_temporary OR (is_here AND table_schema = current_schema())
                        THEN [table_name]
                END,
                CASE WHEN is_temporary OR is_here THEN [table_schema, table_name] END,
                CASE WHEN table_schema = 'main' THEN [table_catalog, table_name] END,
                [table_catalog, table_schema, table_name]
            ],
            lambda parts: parts IS NOT NULL
        ) AS paths
    FROM information_schema.tables
),

written AS (
    SELECT *, array_to_string(unnest(paths), '.') AS spelling FROM spelled
)

SELECT table_catalog, table_schema, table_name, is_view, is_here
FROM written
WHERE lower(replace(spelling, '"', '')) = lower(replace($name, '"', ''))
ORDER BY spelling = $name DESC, is_temporary DESC, is_here DESC
LIMIT 1;
