-- How far one cell of the grid beats another, in standard errors. Only the pairs that the two
-- judge differently bear on it, and each adds at most the variance of a coin toss.
WITH
measures AS (
    SELECT
        alpha, beta, gamma, tp + fn AS liked,
        CASE recsql._objective($objective::VARCHAR, $min_precision::DOUBLE, $min_recall::DOUBLE)
            WHEN 'recall' THEN recall WHEN 'precision' THEN "precision" ELSE f1
        END AS value
    FROM grid
),
gated AS (FROM measures WHERE alpha = $alpha AND beta = $beta AND gamma = $gamma),
plain AS (FROM measures WHERE alpha = $plain AND beta = $plain LIMIT 1),

changed AS (
    SELECT count(*) AS pairs
    FROM scored
    WHERE recsql.gate(predicted_rating, cluster_average, $alpha, $beta, $gamma)
        <> (predicted_rating >= $plain)
)

SELECT coalesce((gated.value - plain.value) * gated.liked / sqrt(greatest(changed.pairs, 1) / 4), 0)
FROM gated, plain, changed;
