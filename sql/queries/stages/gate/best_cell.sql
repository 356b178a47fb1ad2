WITH cells AS (FROM evidence WHERE alpha = beta OR NOT $plain)

SELECT alpha, beta, gamma
FROM recsql.best_thresholds(
    'cells', $objective::VARCHAR, $min_precision::DOUBLE, $min_recall::DOUBLE, $standard_errors
);
