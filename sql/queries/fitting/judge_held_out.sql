-- The held-out ratings as the chosen thresholds judge them, for evaluation/verdict_metrics.sql.
CREATE OR REPLACE TEMP TABLE judged AS
SELECT
    rating,
    predicted_rating,
    recsql.gate(predicted_rating, cluster_average, $alpha, $beta, $gamma) AS recommended,
    basis
FROM scored;
