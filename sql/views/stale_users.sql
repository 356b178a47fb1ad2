CREATE OR REPLACE VIEW recsql.stale_users AS
WITH
seen AS (
    SELECT r.model, u.user_id, i.item_id, r.rating
    FROM recsql.model_ratings AS r
    JOIN recsql.model_users AS u ON r.model = u.model AND r.user_no = u.user_no
    JOIN recsql.model_items AS i ON r.model = i.model AND r.item_no = i.item_no
),

current AS (
    SELECT m.model, r.user_id, r.item_id, r.rating::FLOAT AS rating
    FROM recsql.ratings AS r, recsql.model_info AS m
)

SELECT
    coalesce(c.model, s.model) AS model,
    coalesce(c.user_id, s.user_id) AS user_id,
    count(*) FILTER (s.model IS NULL) AS new_ratings,
    count(*) FILTER (s.model = c.model) AS changed_ratings,
    count(*) FILTER (c.model IS NULL) AS removed_ratings
FROM current AS c
FULL JOIN seen AS s ON c.model = s.model AND c.user_id = s.user_id AND c.item_id = s.item_id
WHERE c.model IS NULL OR s.model IS NULL OR c.rating IS DISTINCT FROM s.rating
GROUP BY ALL;

COMMENT ON VIEW recsql.stale_users IS 'The users whose ratings have changed since a model was fitted, so that their stored list is out of date. Example: FROM recsql.stale_users';
