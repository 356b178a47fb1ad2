-- The attributes that long_form registered, with ids in their stored type.
SELECT users.user_id AS id, held.attribute, held.value
FROM _recsql_user_attributes AS held
JOIN recsql.users AS users ON users.user_id::VARCHAR = held.id;
