-- What recsql offers in SQL, from the objects' comments. A comment reads "Text. Example: SQL".
--   topic  only the objects with this in their name
-- Columns: name, kind, arguments, description, example, database.
--
-- A macro cannot tell which database holds it, so this lists every attached one, and says which.
CREATE OR REPLACE MACRO recsql.help(topic := '') AS TABLE
WITH
_help_arguments AS (SELECT lower(topic::VARCHAR) AS _topic),

_help_objects AS (
    SELECT
        _f.database_name,
        _f.schema_name,
        _f.function_name AS name,
        replace(_f.function_type, '_', ' ') AS kind,
        list_aggregate(
            list_filter(_f.parameters, lambda _name: _name[1] <> '_'), 'string_agg', ', '
        ) AS arguments,
        _f.comment
    FROM duckdb_functions() AS _f
    UNION ALL
    SELECT _v.database_name, _v.schema_name, _v.view_name, 'view', NULL, _v.comment
    FROM duckdb_views() AS _v
    UNION ALL
    SELECT _t.database_name, _t.schema_name, _t.table_name, 'table', NULL, _t.comment
    FROM duckdb_tables() AS _t
    WHERE _t.comment IS NOT NULL
)

SELECT
    _o.name,
    _o.kind,
    _o.arguments,
    split_part(_o.comment, ' Example: ', 1) AS description,
    nullif(split_part(_o.comment, ' Example: ', 2), '') AS example,
    _o.database_name AS database
FROM _help_objects AS _o, _help_arguments AS _a
WHERE _o.schema_name = 'recsql'
    AND NOT regexp_matches(_o.name, '^(_|model_)')
    AND contains(_o.name, _a._topic)
ORDER BY _o.database_name ASC, _o.name ASC;

COMMENT ON MACRO TABLE recsql.help IS 'Every macro, view and editable table, with an example; or those with a word in their name. Example: SELECT name, example FROM recsql.help(''cluster'')';
