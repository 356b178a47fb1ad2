-- What decides whether a model's stored lists can answer a request.
SELECT
    stored,
    fingerprint,
    (gate_alpha, gate_beta, gate_gamma) IS NOT DISTINCT FROM (fitted_alpha, fitted_beta, fitted_gamma)
        AS same_thresholds,
    (SELECT count(*) FROM recsql.model_items WHERE model = $model) AS items
FROM recsql._request($model, NULL, $n)
JOIN recsql.model_info USING (model);
