-- An unknown model has sizes too, so that the macro gets to say what is wrong.
SELECT
    coalesce(max(users), 0) AS users,
    coalesce(max(items), 0) AS items,
    coalesce(max(ratings), 0) AS ratings,
    coalesce(max(stored_list_length), 0) AS stored,
    coalesce(bool_or((options ->> 'include_rated')::BOOLEAN), false) AS include_rated
FROM recsql.models
WHERE model = $model;
