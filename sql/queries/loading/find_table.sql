-- The table or view called $name, written plainly or quoted, with or without schema and catalog.
-- Columns: catalog, schema, name, is_here (stored in the current database), is_temporary.
-- Best match first: a temporary table does not hide a stored one.
WITH spelled AS (
    SELECT
        table_catalog,
        table_schema,
        table_name,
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

SELECT table_catalog, table_schema, table_name, is_here, is_temporary
FROM written
WHERE lower(replace(spelling, '"', '')) = lower(replace($name, '"', ''))
ORDER BY is_here DESC, spelling = $name DESC, is_temporary DESC;
