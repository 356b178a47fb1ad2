-- The mean nDCG@n of a table `lists`, and the share of the rated items that those lists hold.
.read sql/queries/evaluation/ndcg.sql

SELECT
    avg(ndcg) AS ndcg,
    (SELECT count(DISTINCT item_id) FROM lists SEMI JOIN recsql.rating_rows USING (item_id))
    / (SELECT count(DISTINCT item_id) FROM recsql.rating_rows) AS coverage
FROM ndcg('lists', 'liked', $n);
