-- The variable holds the id as its stored type prints it.
WHERE recsql._user_key(user_id)::VARCHAR = getvariable('recsql_user');
