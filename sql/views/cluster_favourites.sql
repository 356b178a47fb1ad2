-- Ranked by how far a cluster's share of fans exceeds everyone's, so that a best seller does not
-- head every cluster's list. A purchase counts as a like.
CREATE OR REPLACE VIEW recsql.cluster_favourites AS
WITH
sizes AS (
    SELECT model, cluster, count(*) AS users, sum(count(*)) OVER (PARTITION BY model) AS all_users
    FROM recsql.user_clusters
    GROUP BY model, cluster
),

fans AS (
    SELECT u.model, u.cluster, r.item_no, count(*) AS fans
    FROM recsql.model_ratings AS r
    JOIN recsql.model_users AS u ON r.model = u.model AND r.user_no = u.user_no
    JOIN recsql.model_info AS m ON u.model = m.model
    WHERE u.cluster IS NOT NULL AND coalesce(r.rating >= m.liked_from::FLOAT, true)
    GROUP BY u.model, u.cluster, r.item_no
),

shares AS (
    SELECT
        f.*,
        f.fans / s.users AS share,
        sum(f.fans) OVER (PARTITION BY f.model, f.item_no) / s.all_users AS overall_share
    FROM fans AS f
    JOIN sizes AS s ON f.model = s.model AND f.cluster = s.cluster
),

ranked AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY model, cluster ORDER BY share - overall_share DESC, fans DESC, item_no ASC
        )::INTEGER AS rank
    FROM shares
    QUALIFY rank <= 10
)

SELECT r.model, r.cluster, r.rank, i.item_id, t.title, r.fans, r.share, r.overall_share
FROM ranked AS r
JOIN recsql.model_items AS i ON r.model = i.model AND r.item_no = i.item_no
LEFT JOIN recsql.item_titles AS t ON i.item_id = t.item_id;

COMMENT ON VIEW recsql.cluster_favourites IS 'The ten items that set each cluster apart: the share of its users who liked or bought one, beside the share of all users. Example: FROM recsql.cluster_favourites WHERE rank <= 3 ORDER BY model, cluster, rank';
