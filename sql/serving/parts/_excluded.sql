-- The distinct pairs of a call's `exclude`, which may be NULL. Columns: asker, item_id.
CREATE OR REPLACE MACRO recsql._excluded(askers, exclude) AS TABLE
WITH _excluded_none AS (SELECT NULL AS user_id, NULL AS item_id WHERE false)

SELECT DISTINCT _a.asker, recsql._item_key(_x.item_id) AS item_id
FROM query_table(askers) AS _a
JOIN query_table(coalesce(exclude, '_excluded_none')) AS _x ON _a.user_id = recsql._user_key(_x.user_id);
