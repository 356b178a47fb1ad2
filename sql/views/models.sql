CREATE OR REPLACE VIEW recsql.models AS
SELECT
    m.model,
    m.predictor,
    m.clustering,
    m.clusters,
    m.fitted_at,
    m.ratings,
    (SELECT count(*) FROM recsql.model_users AS u WHERE u.model = m.model AND coalesce(u.events, u.ratings) > 0) AS users,
    (SELECT count(*) FROM recsql.model_items AS i WHERE i.model = m.model AND coalesce(i.events, i.ratings) > 0) AS items,
    m.low AS lowest_rating,
    m.high AS highest_rating,
    m.liked_from,
    m.min_precision,
    t.alpha,
    t.beta,
    t.gamma,
    m.candidates,
    m.page,
    m.stored AS stored_list_length,
    m.options,
    coalesce(m.include_rated, false) AS include_rated
FROM recsql.model_info AS m
LEFT JOIN recsql.thresholds AS t ON m.model = t.model;

COMMENT ON VIEW recsql.models IS 'One row per model: its methods, size, thresholds and options. Example: FROM recsql.models';
