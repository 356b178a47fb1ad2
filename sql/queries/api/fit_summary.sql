SELECT
    m.model, m.predictor, m.ratings, m.users, m.items, m.clusters, m.liked_from,
    m.alpha, m.beta, m.gamma, g."precision", g.recall, g.f1
FROM recsql.models AS m
LEFT JOIN recsql.grid AS g USING (model, alpha, beta, gamma)
WHERE m.model = $model;
