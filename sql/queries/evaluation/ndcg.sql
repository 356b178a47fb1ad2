-- How well each user's list finds their hits: nDCG@n, hit rate, recall and reciprocal rank.
--   lists  user_id, item_id, rank, with at most n rows a user
--   hits   user_id, item_id, each pair once
CREATE OR REPLACE TEMP MACRO ndcg(lists, hits, n) AS TABLE
SELECT
    user_id,
    coalesce(sum(1 / log2(rank + 1)), 0)
    / list_sum([1 / log2(k + 2) FOR k IN range(least(count(*), n))]) AS ndcg,
    (count(rank) > 0)::DOUBLE AS hit_rate,
    count(rank) / count(*) AS list_recall,
    coalesce(1 / min(rank), 0) AS mrr
FROM query_table(hits)
LEFT JOIN query_table(lists) USING (user_id, item_id)
GROUP BY user_id;
