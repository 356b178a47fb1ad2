CREATE OR REPLACE VIEW recsql.user_clusters AS
SELECT model, user_id, cluster, membership::DOUBLE AS membership, ratings, x::DOUBLE AS x, y::DOUBLE AS y
FROM recsql.model_users
WHERE cluster IS NOT NULL;

COMMENT ON VIEW recsql.user_clusters IS 'The cluster of each user, with the strength of membership and a place (x, y) on the cluster map. Example: FROM recsql.user_clusters LIMIT 5';
