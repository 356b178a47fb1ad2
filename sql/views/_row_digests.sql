-- Changes whenever one of a user's rows does, or what rows mean. Unlike the digests of events, it
-- needs no work on returns, which takes longer than the rest of a stored list.
CREATE OR REPLACE VIEW recsql._row_digests AS
SELECT
    r.user_id,
    sum(
.read sql/serving/stages/row_hash.sql
    )::BIGINT AS rows_digest
FROM recsql.rating_rows AS r
GROUP BY r.user_id;
