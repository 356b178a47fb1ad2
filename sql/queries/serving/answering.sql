-- The model's fingerprint, if its stored lists are long enough and were made with its thresholds.
SELECT m.fingerprint
FROM recsql.model_info AS m
LEFT JOIN recsql.thresholds AS t ON m.model = t.model
WHERE m.model = $model AND $n <= m.stored
    AND (t.alpha, t.beta, t.gamma) IS NOT DISTINCT FROM (m.fitted_alpha, m.fitted_beta, m.fitted_gamma)
