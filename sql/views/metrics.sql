CREATE OR REPLACE VIEW recsql.metrics AS
WITH since_fit AS (
    FROM recsql.model_metrics
    UNION ALL BY NAME
    SELECT * EXCLUDE (options)
    FROM recsql.model_evaluations SEMI JOIN recsql.model_info USING (model, fitted_at)
)

FROM since_fit
QUALIFY evaluated_at = max(evaluated_at) OVER (PARTITION BY model, split);

COMMENT ON VIEW recsql.metrics IS 'How each model did on unseen ratings since its last fit: the split named tuning comes from the fit, and the others from the latest evaluate, with a row for each control. Example: SELECT model, split, method, rmse, f1, ndcg FROM recsql.metrics';
