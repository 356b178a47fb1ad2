-- The digests of the users who have repeated a rating.
SELECT
    _e.user_id::VARCHAR AS user_id,
.read sql/serving/stages/digests.sql
FROM recsql.events AS _e
GROUP BY _e.user_id
HAVING count(_e.rating) > count(DISTINCT _e.item_id) FILTER (_e.rating IS NOT NULL)
