-- The numbered ratings with the shard that each falls in, by user or by item.
WITH numbered AS (
.read sql/queries/fitting/numbered_ratings.sql
)

SELECT
    CASE $side WHEN 'user' THEN user_no ELSE item_no END AS row_no,
    CASE $side WHEN 'user' THEN item_no ELSE user_no END AS column_no,
    rating
FROM numbered
