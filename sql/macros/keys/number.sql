-- Reads a caller's id where ids are numbers with @decimals decimals. A plain cast would take
-- '007', '1e3' and 7.4 for somebody else. The planner keeps only one of the two branches.
CREATE OR REPLACE MACRO recsql.@key(id) AS CASE
    WHEN contains(typeof(id), 'INT') THEN TRY_CAST(id AS @type)
    ELSE TRY_CAST(regexp_extract(id::VARCHAR, '^-?(0|[1-9]\d*)?(\.\d{0,@decimals}0*)?$') AS @type)
END;
