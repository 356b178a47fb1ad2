-- The ratings, each with the fold in which it is a test row, or NULL if it always trains.
WITH
drawn AS (
    SELECT
        *,
        hash(concat_ws(chr(31), $seed, user_id, item_id)) / 2.0 ^ 64 AS pair_draw,
        hash(concat_ws(chr(31), $seed, user_id)) / 2.0 ^ 64 AS user_draw,
        hash(concat_ws(chr(31), $seed, item_id)) / 2.0 ^ 64 AS item_draw
    FROM recsql.ratings
),

-- Each of these reads rows only under its own split.
by_time AS (
    SELECT *, percent_rank() OVER (ORDER BY rated_at, pair_draw) >= 1 - $share AS tested
    FROM drawn WHERE $split = 'time'
),

cold AS (
    SELECT
        *,
        user_draw < $share AND row_number() OVER (PARTITION BY user_id ORDER BY pair_draw) > $known
    FROM drawn WHERE $split = 'cold_start'
),

by_draw AS (
    SELECT
        *,
        CASE $split
            WHEN 'random' THEN pair_draw < $share
            WHEN 'new_users' THEN user_draw < $share
            WHEN 'new_items' THEN item_draw < $share
        END
    FROM drawn WHERE $split NOT IN ('time', 'cold_start')
)

SELECT
    user_id, item_id, rating, rated_at,
    CASE WHEN $split = 'kfold' THEN floor(pair_draw * $folds)::INTEGER WHEN tested THEN 0 END AS fold
FROM (FROM by_time UNION ALL FROM cold UNION ALL FROM by_draw)
