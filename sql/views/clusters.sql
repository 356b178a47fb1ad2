CREATE OR REPLACE VIEW recsql.clusters AS
WITH
sizes AS (
    SELECT
        model,
        cluster,
        count(*) AS users,
        count(*) / sum(count(*)) OVER (PARTITION BY model) AS share
    FROM recsql.user_clusters
    GROUP BY model, cluster
),

means AS (
    SELECT u.model, u.cluster, round(avg(r.rating), 6) AS mean_rating
    FROM recsql.model_ratings AS r
    JOIN recsql.model_users AS u ON r.model = u.model AND r.user_no = u.user_no
    GROUP BY u.model, u.cluster
),

traits AS (
    SELECT
        model,
        cluster,
        string_agg(
            format('{}: {} ({:.0f}% against {:.0f}%)', attribute, value, 100 * share, 100 * overall_share),
            '; ' ORDER BY rank ASC
        ) AS traits
    FROM recsql.cluster_traits
    WHERE rank <= 3
    GROUP BY model, cluster
),

favourites AS (
    SELECT model, cluster, string_agg(coalesce(title, item_id::VARCHAR), '; ' ORDER BY rank ASC) AS items
    FROM recsql.cluster_favourites
    WHERE rank <= 3
    GROUP BY model, cluster
)

SELECT s.model, s.cluster, s.users, s.share, m.mean_rating, t.traits, f.items AS favourite_items
FROM sizes AS s
LEFT JOIN means AS m ON s.model = m.model AND s.cluster = m.cluster
LEFT JOIN traits AS t ON s.model = t.model AND s.cluster = t.cluster
LEFT JOIN favourites AS f ON s.model = f.model AND s.cluster = f.cluster
ORDER BY s.model ASC, s.cluster ASC;

COMMENT ON VIEW recsql.clusters IS 'One row per cluster of users: its size, its mean rating, and the attributes and items that set it apart. Example: FROM recsql.clusters';
