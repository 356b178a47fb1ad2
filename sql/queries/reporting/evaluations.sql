-- The stored evaluations that have controls, a row per method. The one that says most about
-- everyday use comes first: a backtest of the lists, then the most measures, then an ordinary
-- split, then the latest.
SELECT *
FROM recsql.metrics
WHERE model = $model AND split <> 'tuning'
QUALIFY count(*) OVER (PARTITION BY split) > 1
ORDER BY
    split IN ('time', 'last') AND count(ndcg) OVER (PARTITION BY split) > 0 DESC,
    max((rmse IS NOT NULL)::INTEGER + (f1 IS NOT NULL)::INTEGER + (ndcg IS NOT NULL)::INTEGER)
        OVER (PARTITION BY split) DESC,
    split IN ('cold_start', 'new_users', 'new_items') ASC,
    evaluated_at DESC,
    split ASC;
