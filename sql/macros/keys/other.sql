-- Reads a caller's id where ids are text, UUIDs or any other type that its text spells exactly.
CREATE OR REPLACE MACRO recsql.@key(id) AS TRY_CAST(id::VARCHAR AS @type);
