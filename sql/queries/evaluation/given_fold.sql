-- The caller's test rows as fold 0, and the loaded ratings less those pairs to train on.
WITH tested AS (
    SELECT
        recsql._user_key(user_id) AS user_id,
        recsql._item_key(item_id) AS item_id,
        rating::DOUBLE AS rating,
        NULL::TIMESTAMP AS rated_at
    FROM _recsql_test
)

SELECT *, NULL::INTEGER AS fold FROM recsql.ratings ANTI JOIN tested USING (user_id, item_id)
UNION ALL
SELECT *, 0 FROM tested
