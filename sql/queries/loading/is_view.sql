-- Whether the quoted name "schema"."table" is a view in this database.
SELECT EXISTS (
    FROM duckdb_views()
    WHERE database_name = current_database()
        AND format('"{}"."{}"', replace(schema_name, '"', '""'), replace(view_name, '"', '""')) = ?
);
