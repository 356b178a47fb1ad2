-- The earlier events with their age: in days, or for a sequence in the user's own steps.
CREATE OR REPLACE TEMP TABLE past AS
WITH aged AS (
    SELECT *, ((SELECT max(step) FROM earlier) - step) / 86400 AS age
    FROM earlier
    WHERE $clock::VARCHAR IS DISTINCT FROM 'sequence'
    UNION ALL
    SELECT *, dense_rank() OVER (PARTITION BY user_id ORDER BY step DESC NULLS FIRST) - 1
    FROM earlier
    WHERE $clock::VARCHAR = 'sequence'
)

SELECT user_id, item_id, kind, age, coalesce(rating::FLOAT >= $liked_from::FLOAT, true) AS liked
FROM aged;
