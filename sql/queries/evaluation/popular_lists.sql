-- The most rated items that each user in `liked` has not rated.
WITH
popular AS (
    SELECT item_id, row_number() OVER (ORDER BY count(*) DESC, item_id) AS place
    FROM recsql.rating_rows
    GROUP BY item_id
),

depths AS (
    SELECT user_id, count(r.item_id) + $n AS depth
    FROM (SELECT DISTINCT user_id FROM liked) LEFT JOIN recsql.rating_rows AS r USING (user_id)
    GROUP BY user_id
)

SELECT user_id, item_id, row_number() OVER (PARTITION BY user_id ORDER BY place) AS rank
FROM (FROM depths JOIN popular ON place <= depth)
ANTI JOIN recsql.rating_rows USING (user_id, item_id)
QUALIFY rank <= $n
