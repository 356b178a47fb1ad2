SELECT u.id::VARCHAR AS user_id
FROM (SELECT DISTINCT user_id AS id FROM query_table($users) WHERE user_id IS NOT NULL) AS u
ORDER BY TRY_CAST(u.id::VARCHAR AS @user_id) ASC NULLS LAST, u.id ASC;
