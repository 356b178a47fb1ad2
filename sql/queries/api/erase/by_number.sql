DELETE FROM recsql.@table AS t
USING recsql.model_users AS u
WHERE t.model = u.model AND t.@column = u.user_no AND u.user_id::VARCHAR = getvariable('recsql_user');
