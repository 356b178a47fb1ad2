-- Changes whenever a rating row does.
SELECT concat(count(*), ':', bit_xor(hash(user_id, item_id, rating, rated_at, position)))
FROM recsql.rating_rows;
