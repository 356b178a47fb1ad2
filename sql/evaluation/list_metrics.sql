-- nDCG@n of a table `lists` over the users who like a test item, and the share of the rated items
-- that those lists hold.
WITH
ideal AS (
    SELECT user_id, list_sum([1 / log2(k + 2) FOR k IN range(least(count(*), $n))]) AS best
    FROM liked
    GROUP BY user_id
),

found AS (
    SELECT user_id, sum(1 / log2(rank + 1)) AS gain
    FROM lists SEMI JOIN liked USING (user_id, item_id)
    GROUP BY user_id
)

SELECT
    avg(coalesce(gain, 0) / best) AS ndcg,
    (SELECT count(DISTINCT item_id) FROM lists SEMI JOIN recsql.rating_rows USING (item_id))
    / (SELECT count(DISTINCT item_id) FROM recsql.rating_rows) AS coverage
FROM ideal LEFT JOIN found USING (user_id);
