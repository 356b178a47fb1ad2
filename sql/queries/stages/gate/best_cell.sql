WITH cells AS (FROM grid WHERE alpha = beta OR NOT $plain)

SELECT alpha, beta, gamma
FROM recsql.best_thresholds(
    'cells', $objective::VARCHAR, $min_precision::DOUBLE, $min_recall::DOUBLE, $standard_errors
);
