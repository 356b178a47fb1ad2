-- Delete every model's rows of the user whose id, as text, is the variable recsql_user.
DELETE FROM recsql.model_ratings AS r
USING recsql.model_users AS u
WHERE r.model = u.model AND r.user_no = u.user_no
    AND u.user_id::VARCHAR = getvariable('recsql_user');

DELETE FROM recsql.model_user_neighbours AS n
USING recsql.model_users AS u
WHERE n.model = u.model AND u.user_no IN (n.user_no, n.neighbour_no)
    AND u.user_id::VARCHAR = getvariable('recsql_user');

DELETE FROM recsql.model_lists WHERE user_id::VARCHAR = getvariable('recsql_user');

DELETE FROM recsql.model_users WHERE user_id::VARCHAR = getvariable('recsql_user');
