-- Items by their goal events, each worth half for every half-life of its age. NULL is no decay.
CREATE OR REPLACE TEMP TABLE sellers AS
SELECT
    item_id,
    row_number() OVER (
        ORDER BY round(sum(0.5 ^ coalesce(age / $half_life::DOUBLE, 0)), 9) DESC, count(*) DESC, item_id ASC
    ) AS place
FROM past
WHERE kind = 1 AND (liked OR NOT $liked_only)
GROUP BY item_id;
