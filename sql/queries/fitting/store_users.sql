INSERT INTO recsql.model_users BY NAME
SELECT $model AS model, r.*, u.id AS user_id, coalesce(d.events, 0) AS events, d.events_digest, d.ratings_digest, w.rows_digest
FROM _recsql_rows AS r
JOIN _recsql_users AS u ON r.user_no = u.number
LEFT JOIN (
    SELECT
        _e.user_id,
        count(*) AS events,
.read sql/serving/stages/digests.sql
    FROM recsql.events AS _e
    GROUP BY _e.user_id
) AS d ON u.id = d.user_id
LEFT JOIN recsql._row_digests AS w ON u.id = w.user_id
ORDER BY r.user_no;
