-- Leaving out replaced ratings changes a digest. A list that was current there is current here.
UPDATE recsql.model_users AS u
SET ratings_digest = here.ratings_digest
FROM _recsql_digests AS there
JOIN (
.read sql/queries/store/snapshot/digests.sql
) AS here ON there.user_id = here.user_id
WHERE u.user_id::VARCHAR = there.user_id AND u.ratings_digest = there.ratings_digest;
