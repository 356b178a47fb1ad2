-- The stored evaluations that have controls, a row per method. The one that says most about
-- everyday use comes first: the most measures, then an ordinary split, then the latest.
SELECT split, n, method, rmse, mae, "precision", recall, f1, ndcg, coverage, alpha, beta, test_ratings
FROM recsql.metrics
WHERE model = $model AND split <> 'tuning'
QUALIFY count(*) OVER (PARTITION BY split) > 1
ORDER BY
    max((rmse IS NOT NULL)::INTEGER + (f1 IS NOT NULL)::INTEGER + (ndcg IS NOT NULL)::INTEGER)
        OVER (PARTITION BY split) DESC,
    split IN ('cold_start', 'new_users', 'new_items'),
    evaluated_at DESC,
    split;
