-- The stored lists of the users in _recsql_page who are spelt there as their ids print.
WITH page AS (
    SELECT user_id AS asked, TRY_CAST(user_id AS @user_id) AS id
    FROM _recsql_page
    WHERE id::VARCHAR = asked
)

SELECT l.* EXCLUDE (model), p.asked
FROM recsql.recommendations AS l
JOIN page AS p ON l.user_id = p.id
WHERE l.model = $model AND l.rank <= $n;
