CREATE OR REPLACE VIEW recsql.metrics AS FROM recsql.model_metrics;

COMMENT ON VIEW recsql.metrics IS 'How each model did on unseen ratings: the split named tuning comes from the fit, and the others from evaluate, with a row for each control. Example: SELECT model, split, method, rmse, f1, ndcg FROM recsql.metrics';
