-- $most ordinary users: from the largest clusters in turn, those whose number of ratings is nearest
-- their cluster's median. The quality of their lists plays no part.
WITH
members AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY cluster) AS users,
        abs(ratings - median(ratings) OVER (PARTITION BY cluster)) AS oddness
    FROM recsql.user_clusters
    WHERE model = $model AND ratings > 0
)

SELECT user_id::VARCHAR AS user_id, cluster, ratings
FROM members
ORDER BY
    row_number() OVER (PARTITION BY cluster ORDER BY oddness ASC, members.user_id ASC) ASC,
    users DESC,
    cluster ASC
LIMIT $most;
