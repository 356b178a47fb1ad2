-- Which of user_id and item_id are stored as 7.0, and in which type.
WITH some_rows AS (SELECT user_id, item_id FROM @table LIMIT 1000),

sides AS (
    SELECT 'user_id' AS role, typeof(user_id) AS kind, user_id::VARCHAR AS id FROM some_rows
    UNION ALL
    SELECT 'item_id', typeof(item_id), item_id::VARCHAR FROM some_rows
)

SELECT role, kind FROM sides GROUP BY ALL HAVING bool_and(regexp_full_match(id, '\d+\.0'));
