-- Delete every model's rows of the user whose id, as text, is the variable recsql_user.
DELETE FROM recsql.model_ratings AS r
USING recsql.model_users AS u
WHERE r.model = u.model AND r.user_no = u.user_no
    AND u.user_id::VARCHAR = getvariable('recsql_user');

DELETE FROM recsql.model_neighbours AS n
USING recsql.model_users AS u, recsql.model_info AS m
WHERE n.model = u.model AND n.model = m.model AND m.vote_side = 'user'
    AND u.user_no IN (n.owner_no, n.neighbour_no)
    AND u.user_id::VARCHAR = getvariable('recsql_user');

DELETE FROM recsql.model_lists WHERE user_id::VARCHAR = getvariable('recsql_user');

DELETE FROM recsql.model_users WHERE user_id::VARCHAR = getvariable('recsql_user');
