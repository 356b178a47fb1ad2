SELECT fitted_at, hidden, output, candidates, include_rated, predictor, repeats, clock, now, horizon
FROM recsql.model_info
WHERE model = $model;
