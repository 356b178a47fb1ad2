-- The stars, or in a log with none each goal event as a 1. `$latest` leaves one row for each pair.
WITH given AS (
    SELECT user_id, item_id, rating FROM recsql.events WHERE kind = 1 AND NOT $latest
    UNION ALL
    SELECT user_id, item_id, rating FROM recsql.ratings WHERE $latest
)

SELECT u.number AS row_no, i.number AS item_no, coalesce(r.rating, 1)::FLOAT AS rating
FROM given AS r
JOIN _recsql_users AS u ON r.user_id = u.id
JOIN _recsql_items AS i ON r.item_id = i.id
WHERE r.rating IS NOT NULL OR NOT $rated
