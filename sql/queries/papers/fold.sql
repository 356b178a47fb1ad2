-- The loaded ratings, marked as test rows or not, for one fold.
-- Under cold_start, each user with 20 to 30 ratings keeps from 3 to 20 of them, and the fold is
-- only the number of a draw.
WITH drawn AS (
    SELECT
        *,
        hash(concat_ws(' ', $seed, user_id, item_id)) % $folds AS fold,
        count(*) OVER (PARTITION BY user_id) AS ratings,
        3 + hash(concat_ws(' ', $seed, $fold, 'user', user_id)) % 18 AS kept,
        row_number() OVER (
            PARTITION BY user_id ORDER BY hash(concat_ws(' ', $seed, $fold, user_id, item_id)) ASC
        ) AS place
    FROM recsql.ratings
)

SELECT
    user_id, item_id, rating,
    if($cold_start, ratings BETWEEN 20 AND 30 AND place > kept, fold = $fold) AS tested
FROM drawn
