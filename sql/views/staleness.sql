CREATE OR REPLACE VIEW recsql.staleness AS
WITH changes AS (
    SELECT
        model,
        sum(new_ratings)::BIGINT AS new_ratings,
        sum(changed_ratings)::BIGINT AS changed_ratings,
        sum(removed_ratings)::BIGINT AS removed_ratings,
        count(*) AS stale_users
    FROM recsql.stale_users
    GROUP BY model
)

SELECT
    m.model,
    m.fitted_at,
    coalesce(c.new_ratings, 0) AS new_ratings,
    coalesce(c.changed_ratings, 0) AS changed_ratings,
    coalesce(c.removed_ratings, 0) AS removed_ratings,
    coalesce(c.stale_users, 0) AS stale_users,
    [t.alpha, t.beta, t.gamma] IS DISTINCT FROM [m.fitted_alpha, m.fitted_beta, m.fitted_gamma]
        AS thresholds_changed,
    m.catalogue_digest IS DISTINCT FROM (
.read sql/serving/stages/catalogue_digest.sql
    ) AS catalogue_changed
FROM recsql.model_info AS m
LEFT JOIN changes AS c ON m.model = c.model
LEFT JOIN recsql.thresholds AS t ON m.model = t.model;

COMMENT ON VIEW recsql.staleness IS 'What has changed since each model was fitted. With no change, its stored lists equal its live ones. Example: FROM recsql.staleness';
