-- One row per user and item. The latest rating counts, or the mean of those that tie for latest.
-- An undated one is the latest, unless positions, which only format 1 recorded, say otherwise.
--
-- Choosing the latest takes four times the memory of counting, so only repeats go through it. The
-- joins are plain and the CTE is not materialized, so that a filter on an id reaches every scan.
CREATE OR REPLACE VIEW recsql.ratings AS
WITH
repeated AS NOT MATERIALIZED (
    SELECT user_id, item_id FROM recsql.events GROUP BY ALL HAVING count(*) > 1
),

repeats AS (
    SELECT *, bool_or(step IS NULL) OVER (PARTITION BY user_id, item_id) AS has_undated
    FROM recsql.events
    JOIN repeated USING (user_id, item_id)
),

placed AS (
    SELECT
        *,
        rank() OVER (
            PARTITION BY user_id, item_id
            ORDER BY
                rating IS NULL ASC NULLS LAST,
                CASE WHEN has_undated THEN position END DESC NULLS LAST,
                step DESC NULLS FIRST,
                position DESC NULLS LAST
        ) AS place
    FROM repeats
)

SELECT user_id, item_id, rating, rated_at
FROM recsql.events
LEFT JOIN repeated USING (user_id, item_id)
WHERE repeated.user_id IS NULL AND events.user_id IS NOT NULL
UNION ALL
SELECT user_id, item_id, avg(rating) FILTER (place = 1) AS rating, max(rated_at) AS rated_at
FROM placed
GROUP BY user_id, item_id;
