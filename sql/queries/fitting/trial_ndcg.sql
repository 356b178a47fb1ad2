-- Each sampled user's nDCG@10 on the held-out ratings, under one way of ordering the shortlists.
WITH
request AS (
    SELECT * REPLACE (
        $intercept AS chance_intercept, $slope AS chance_slope, $chance_power AS chance_power,
        $page::INTEGER AS page
    )
    FROM recsql._request($model, NULL, 10)
),
lists AS (SELECT asker AS user_id, item_no AS item_id, rank FROM recsql._ranked('request', 'estimates'))

SELECT ndcg FROM ndcg('lists', 'liked', 10) ORDER BY user_id;
