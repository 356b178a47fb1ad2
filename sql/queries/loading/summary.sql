-- One row of counts for the load report.
WITH rated_users AS (SELECT DISTINCT user_id FROM recsql.rating_rows WHERE user_id IS NOT NULL),

rated_items AS (SELECT DISTINCT item_id FROM recsql.rating_rows)

SELECT
    count(*) AS "rows",
    count(*) - count(rating) AS unrated,
    count(*) - count(@step) AS undated,
    count(*) - count(user_id) AS guests,
    count(*) FILTER (@is_return) AS "returns",
    (SELECT count(DISTINCT order_id) FROM recsql.rating_rows WHERE order_id IS NOT NULL) AS orders,
    max(position) AS last_position,
    min(rated_at)::DATE::VARCHAR AS first_day,
    max(rated_at)::DATE::VARCHAR AS last_day,
    (SELECT count(*) FROM rated_users) AS users,
    (SELECT count(*) FROM rated_items) AS items,
    (SELECT count(*) FROM recsql.users) AS described_users,
    (SELECT count(*) FROM recsql.items) AS described_items,
    (SELECT count(*) FROM rated_users ANTI JOIN recsql.users USING (user_id)) AS undescribed_users,
    (SELECT count(*) FROM rated_items ANTI JOIN recsql.items USING (item_id)) AS undescribed_items
FROM recsql.rating_rows;
