-- The pairs to predict, made while recsql.rating_rows shows the test rows alone.
CREATE TABLE test AS
SELECT user_id, item_id, rating
FROM recsql.ratings
SEMI JOIN (FROM recsql.events WHERE kind = 1) USING (user_id, item_id);
