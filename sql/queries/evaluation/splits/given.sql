-- The caller's test rows, and the log less their pairs.
--
-- Purchases of which the log holds few are further ones, and a pair that it does hold is a repeat:
-- then the log stays whole. A cart or a view is not what is tested, so it always stays.
CREATE TABLE parts AS
WITH
given AS (
    SELECT * REPLACE (recsql._user_key(user_id) AS user_id, recsql._item_key(item_id) AS item_id)
    FROM exported('given')
),

held AS (
    SELECT DISTINCT user_id, item_id
    FROM recsql.events SEMI JOIN given USING (user_id, item_id)
    WHERE kind <> 0
),

left_out AS (
    FROM held
    WHERE (SELECT has_ratings FROM recsql.log_settings)
        OR (SELECT count(*) FROM held) > $copied_share * (SELECT count(DISTINCT (user_id, item_id)) FROM given)
),

signals AS (SELECT DISTINCT event FROM recsql.events WHERE kind = 0)

SELECT r.*, CASE WHEN o.user_id IS NULL OR (r.rating IS NULL AND r.event IN (FROM signals)) THEN false END AS tested
FROM recsql.rating_rows AS r
LEFT JOIN left_out AS o USING (user_id, item_id)
UNION ALL BY NAME
SELECT *, 0::BIGINT AS position, true AS tested FROM given;
