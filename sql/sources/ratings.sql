-- One rating per user and item. The latest counts: by date if every repeat has one, else by row.
CREATE OR REPLACE VIEW recsql.ratings AS
SELECT
    user_id,
    item_id,
    CASE
        WHEN count(rated_at) = count(*) THEN arg_max(rating, (rated_at, position, rating))
        ELSE arg_max(rating, (position, rating))
    END AS rating,
    max(rated_at) AS rated_at
FROM recsql.rating_rows
GROUP BY user_id, item_id;
