-- How far one cell of the grid beats another, in standard errors. Only the pairs that the two
-- judge differently bear on it, and each adds at most the variance of a coin toss. Among later ratings,
-- a user's pairs may all fall the same way.
WITH
measures AS (
    SELECT
        alpha, beta, gamma, tp,
        CASE recsql._objective($objective::VARCHAR, $min_precision::DOUBLE, $min_recall::DOUBLE)
            WHEN 'recall' THEN tp + fn WHEN 'precision' THEN tp + fp ELSE tp + (fp + fn) / 2
        END AS denominator
    FROM grid
),
gated AS (FROM measures WHERE alpha = $alpha AND beta = $beta AND gamma = $gamma),
plain AS (FROM measures WHERE alpha = $plain AND beta = $plain LIMIT 1),

changed AS (
    SELECT
        count(*) AS pairs,
        sum(if((predicted_rating < $plain) = (rating >= cast_to_type(getvariable('liked_from'), rating)), 1, -1))
            AS lead
    FROM scored
    WHERE recsql.gate(predicted_rating, cluster_average, $alpha, $beta, $gamma)
        <> (predicted_rating >= $plain)
    GROUP BY asker
),

tosses AS (SELECT greatest(sum(pairs), if($later, sum(lead ** 2), 0), 1) AS worth FROM changed)

SELECT (gated.tp - gated.denominator * plain.tp / greatest(plain.denominator, 1)) / sqrt(worth / 4)
FROM gated, plain, tosses;
