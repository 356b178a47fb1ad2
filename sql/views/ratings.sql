-- One rating per user and item. The latest counts: by date if every repeat has one, else by row.
--
-- Choosing the latest takes four times the memory of counting, so only repeats go through it. The
-- joins are plain and the CTE is not materialized, so that a filter on an id reaches every scan.
CREATE OR REPLACE VIEW recsql.ratings AS
WITH repeated AS NOT MATERIALIZED (
    SELECT user_id, item_id FROM recsql.rating_rows GROUP BY ALL HAVING count(*) > 1
)

SELECT user_id, item_id, rating, rated_at
FROM recsql.rating_rows
LEFT JOIN repeated USING (user_id, item_id)
WHERE repeated.user_id IS NULL
UNION ALL
SELECT
    user_id,
    item_id,
    CASE
        WHEN count(rated_at) = count(*) THEN arg_max(rating, (rated_at, position, rating))
        ELSE arg_max(rating, (position, rating))
    END AS rating,
    max(rated_at) AS rated_at
FROM recsql.rating_rows
JOIN repeated USING (user_id, item_id)
GROUP BY user_id, item_id;
