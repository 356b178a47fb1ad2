-- Every split makes the table `parts`: the log, with `tested` true for the test rows, false for the
-- training rows, and NULL for rows that neither may see.
--
-- These go by a draw for each pair, user or item, so all of a pair's events fall on one side.
CREATE TABLE parts AS
WITH
drawn AS (
    SELECT
        *,
        hash(concat_ws(chr(31), $seed, user_id, item_id)) / 2.0 ^ 64 AS pair_draw,
        hash(concat_ws(chr(31), $seed, user_id)) / 2.0 ^ 64 AS user_draw,
        hash(concat_ws(chr(31), $seed, item_id)) / 2.0 ^ 64 AS item_draw
    FROM recsql.rating_rows
),

-- Each of these reads rows only under its own split.
cold AS (
    SELECT
        *,
        user_draw < $share AND user_id IS NOT NULL
        AND dense_rank() OVER (PARTITION BY user_id ORDER BY pair_draw ASC) > $known AS tested
    FROM drawn WHERE $split = 'cold_start'
),

by_draw AS (
    SELECT
        *,
        CASE
            WHEN $split = 'new_items' THEN item_draw < $share
            WHEN user_id IS NULL THEN false
            WHEN $split = 'random' THEN pair_draw < $share
            WHEN $split = 'kfold' THEN floor(pair_draw * $folds) = $fold
            WHEN $split = 'new_users' THEN user_draw < $share
        END
    FROM drawn WHERE $split <> 'cold_start'
)

-- The fit gets no clock, so `position` alone says which of a pair's ratings is the latest.
SELECT * EXCLUDE (pair_draw, user_draw, item_draw) REPLACE (
    coalesce(epoch_us(rated_at), sequence::BIGINT, position) AS position
)
FROM (FROM cold UNION ALL FROM by_draw);
