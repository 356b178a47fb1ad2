-- The distinct users of a table, numbered in id order. Columns: asker, user_id.
CREATE OR REPLACE MACRO recsql._askers(users) AS TABLE
SELECT row_number() OVER (ORDER BY _u.user_id ASC NULLS LAST) AS asker, _u.user_id
FROM (SELECT DISTINCT recsql._user_key(_t.user_id) AS user_id FROM query_table(users) AS _t) AS _u;
