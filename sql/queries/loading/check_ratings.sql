-- What decides whether _new_ratings(user_id, item_id, rating) can be taken as they are.
WITH marked AS (
    SELECT
        user_id IS NOT NULL AND item_id IS NOT NULL AS has_ids,
        CASE WHEN has_ids AND isfinite(rating) THEN rating END AS usable
    FROM _new_ratings
)

SELECT
    count(*) AS total,
    count(*) FILTER (NOT has_ids) AS no_id,
    count(*) FILTER (has_ids AND usable IS NULL) AS no_rating,
    count(*) FILTER (usable = 0) AS zeros,
    min(usable) AS low,
    max(usable) AS high,
    avg(usable) AS mean
FROM marked;
