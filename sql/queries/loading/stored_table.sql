-- A table of the schema main, even while a temporary table or view of the same name hides it.
-- A view cannot name its own catalog, whose name changes with the file's. So the name is spelled
-- when the query is bound: plainly if nothing hides it, which also works in an attached file, and
-- otherwise with the caller's catalog. json_serialize_plan is the one scalar that can look.
SELECT * FROM query(CASE
    WHEN contains(json_serialize_plan(@look_up), '"error_type":"catalog"') THEN 'FROM ' || @name
    ELSE 'FROM "' || replace(current_database(), '"', '""') || '".' || @name
END);
