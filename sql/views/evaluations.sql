CREATE OR REPLACE VIEW recsql.evaluations AS FROM recsql.model_evaluations;

COMMENT ON VIEW recsql.evaluations IS 'Every evaluation of each model, kept through refits, with a row for the model and for each rival. Example: SELECT model, cutoff, method, ndcg, ndcg_se FROM recsql.evaluations ORDER BY evaluated_at';
