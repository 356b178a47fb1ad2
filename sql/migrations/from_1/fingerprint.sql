-- The fingerprint that a fit of format 1 would store for the ratings as they are now.
SELECT concat(count(*), ':', bit_xor(hash(user_id, item_id, rating, rated_at, position)))
FROM (SELECT * REPLACE (make_timestamp(epoch_us(rated_at)) AS rated_at) FROM recsql.rating_rows);
