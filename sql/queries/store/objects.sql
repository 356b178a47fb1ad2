-- Everything in this database's schema recsql. Columns: name, kind (as DROP spells it).
WITH objects AS (
    SELECT database_name, schema_name, view_name AS name, 'VIEW' AS kind FROM duckdb_views()
    UNION
    SELECT database_name, schema_name, table_name, 'TABLE' FROM duckdb_tables()
    UNION
    SELECT
        database_name,
        schema_name,
        function_name,
        if(function_type = 'table_macro', 'MACRO TABLE', 'MACRO')
    FROM duckdb_functions()
    UNION
    SELECT database_name, schema_name, sequence_name, 'SEQUENCE' FROM duckdb_sequences()
    UNION
    SELECT database_name, schema_name, type_name, 'TYPE' FROM duckdb_types()
)

SELECT name, kind FROM objects
WHERE database_name = current_database() AND lower(schema_name) = 'recsql'
ORDER BY kind DESC, name;
