-- Shops often file all their guests under the customer 0 or -1.
WITH users AS (
    SELECT user_id::VARCHAR AS id, id IN ('0', '-1') AS is_suspect, count(DISTINCT order_id) AS n
    FROM @rows
    WHERE user_id IS NOT NULL
    GROUP BY user_id
)

SELECT
    arg_max(id, n) FILTER (is_suspect) AS id,
    max(n) FILTER (is_suspect) AS orders,
    max(n) FILTER (NOT is_suspect) AS most_of_others
FROM users;
