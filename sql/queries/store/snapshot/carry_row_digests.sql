-- A snapshot's rows are the source's events, so each user's digest differs. A stored list that was
-- right there is right here, and no other.
UPDATE recsql.model_users AS u
SET rows_digest = CASE WHEN u.rows_digest = there.rows_digest THEN here.rows_digest END
FROM _recsql_digests AS there
JOIN recsql._row_digests AS here ON there.user_id = here.user_id::VARCHAR
WHERE u.user_id = here.user_id;
