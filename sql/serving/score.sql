-- Predictions for a whole table of pairs, one row out per row in, in order. With a rating column
-- in `pairs`, the result is what threshold_grid takes.
--   pairs  a table with user_id and item_id
-- Columns: those of pairs, then predicted_rating, cluster_average, recommended, basis.
CREATE OR REPLACE MACRO recsql.score(pairs, model := 'default') AS TABLE
WITH _request AS (FROM recsql._request(model, '@file_stamp'))

SELECT unnest(_s.pair), _s.predicted_rating, _s.cluster_average, _s.recommended, _s.basis
FROM recsql._scored(model, pairs) AS _s;

COMMENT ON MACRO TABLE recsql.score IS 'Every row of a table of user_id and item_id, with its prediction, cluster average and verdict. Example: WITH pairs AS (FROM recsql.ratings LIMIT 5) FROM recsql.score(''pairs'')';
