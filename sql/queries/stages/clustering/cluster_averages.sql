INSERT INTO recsql.model_averages
WITH
seen AS NOT MATERIALIZED (
    SELECT user_no AS user_id, item_no AS item_id, rating FROM recsql.model_ratings WHERE model = $model
),
members AS (SELECT user_no AS user_id, cluster FROM recsql.model_users WHERE model = $model)

-- Ratings are stored as FLOAT: six decimals drop the noise in a 3.3.
SELECT $model, cluster, item_id, round(average, 6), raters
FROM recsql.cluster_item_avg('seen', 'members', shrinkage := $shrinkage)
ORDER BY cluster ASC, item_id ASC;
