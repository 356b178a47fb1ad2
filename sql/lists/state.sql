-- What decides whether a model's stored lists can answer a request.
SELECT
    m.stored,
    m.fingerprint,
    (r.gate_alpha, r.gate_beta, r.gate_gamma)
    IS NOT DISTINCT FROM (m.fitted_alpha, m.fitted_beta, m.fitted_gamma) AS same_thresholds,
    (SELECT count(*) FROM recsql.model_items WHERE model = $model) AS items
FROM recsql._request($model, NULL, $n) AS r
LEFT JOIN recsql.model_info AS m ON r.model = m.model;
