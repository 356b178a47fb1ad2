-- nDCG@n for each user who likes something. lists: user_id, item_id, rank. liked: user_id, item_id.
CREATE OR REPLACE TEMP MACRO ndcg(lists, liked, n) AS TABLE
WITH
ideal AS (
    SELECT user_id, list_sum([1 / log2(k + 2) FOR k IN range(least(count(*), n))]) AS best
    FROM query_table(liked)
    GROUP BY user_id
),

found AS (
    SELECT user_id, sum(1 / log2(rank + 1)) AS gain
    FROM query_table(lists) SEMI JOIN query_table(liked) USING (user_id, item_id)
    GROUP BY user_id
)

SELECT user_id, coalesce(gain, 0) / best AS ndcg FROM ideal LEFT JOIN found USING (user_id);
