-- An unknown model has sizes too, so that the macro gets to say what is wrong.
SELECT
    coalesce(max(users), 0) AS users,
    coalesce(max(items), 0) AS items,
    coalesce(max(stored_list_length), 0) AS stored
FROM recsql.models
WHERE model = $model;
