-- The $most largest clusters.
SELECT cluster, users, share, mean_rating, traits, favourite_items
FROM recsql.clusters
WHERE model = $model
QUALIFY row_number() OVER (ORDER BY users DESC, cluster ASC) <= $most
ORDER BY cluster ASC;
