-- At most $most users of the given $clusters. Each cluster keeps its share, and at least one user.
WITH placed AS (
    SELECT
        *,
        (row_number() OVER (PARTITION BY cluster ORDER BY hash(user_id) ASC, user_id ASC) - 1)
        / count(*) OVER (PARTITION BY cluster) AS turn
    FROM recsql.user_clusters
    WHERE model = $model AND list_contains($clusters, cluster) AND isfinite(x) AND isfinite(y)
)

SELECT user_id::VARCHAR AS user_id, cluster, ratings, x, y
FROM placed
ORDER BY turn ASC, cluster ASC
LIMIT $most;
