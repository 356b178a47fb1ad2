CREATE OR REPLACE VIEW recsql.grid AS
SELECT model, alpha, beta, gamma, tp, fp, fn, tn, "precision", recall, f1 FROM recsql.model_grid;

COMMENT ON VIEW recsql.grid IS 'Every alpha, beta and gamma that the fit tried, scored on the ratings that it held out. Example: FROM recsql.grid ORDER BY f1 DESC LIMIT 5';
