-- One row of counts for the load report.
WITH rated_users AS (SELECT DISTINCT user_id FROM recsql.rating_rows),

rated_items AS (SELECT DISTINCT item_id FROM recsql.rating_rows)

SELECT
    count(*) AS all_rows,
    min(rating) AS low,
    max(rating) AS high,
    min(rated_at)::DATE::VARCHAR AS first_day,
    max(rated_at)::DATE::VARCHAR AS last_day,
    (SELECT count(*) FROM rated_users) AS users,
    (SELECT count(*) FROM rated_items) AS items,
    (SELECT count(*) FROM recsql.users) AS described_users,
    (SELECT count(*) FROM recsql.items) AS described_items,
    (SELECT count(*) FROM rated_users ANTI JOIN recsql.users USING (user_id)) AS undescribed_users,
    (SELECT count(*) FROM rated_items ANTI JOIN recsql.items USING (item_id)) AS undescribed_items
FROM recsql.rating_rows;
