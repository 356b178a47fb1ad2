SELECT
    (SELECT count(*) FROM recsql.model_users WHERE model = $model) AS users,
    (SELECT count(*) FROM recsql.model_items WHERE model = $model) AS items;
