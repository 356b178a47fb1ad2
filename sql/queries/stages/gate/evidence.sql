-- The grid, with each cell's counts cut down to the independent ratings that they are worth.
--
-- Later ratings come in bursts from a few users, who are each easy or hard to please. A share p of
-- n ratings then has the variance Σ (a user's hits − p × their ratings)² / n², with the jackknife's
-- correction for large users. The design effect is that over p (1 − p) / n. It is worked out for
-- every single threshold, and a cell takes that of the next one that recommends as many.
CREATE OR REPLACE TEMP TABLE evidence AS
WITH
single AS (SELECT DISTINCT alpha, tp, fp, fn FROM grid WHERE alpha = beta AND $later),

binned AS (
    SELECT
        asker, alpha AS reached, count(*) AS pairs,
        count(*) FILTER (rating >= cast_to_type(getvariable('liked_from'), rating)) AS liked
    FROM scored ASOF LEFT JOIN single ON predicted_rating >= alpha
    WHERE $later
    GROUP BY ALL
),

per_user AS (
    SELECT
        single.*,
        coalesce(sum(liked) FILTER (reached >= alpha), 0) AS hits,
        coalesce(sum(pairs) FILTER (reached >= alpha), 0) AS recommended,
        sum(liked) AS liked
    FROM binned, single
    GROUP BY asker, alpha, tp, fp, fn
),

promised AS (
    SELECT alpha, tp, fp, hits, recommended AS trials, tp + fp AS n
    FROM per_user WHERE $min_precision::DOUBLE IS NOT NULL
    UNION ALL BY NAME
    SELECT alpha, tp, fp, hits, liked AS trials, tp + fn AS n, true AS is_recall
    FROM per_user WHERE $min_recall::DOUBLE IS NOT NULL
),

effects AS (
    SELECT
        tp + fp AS recommended,
        CASE
            -- With nothing to show how users differ, each counts as one rating.
            WHEN tp IN (0, n) OR max(trials) = n THEN sum(trials ** 2) / n
            ELSE sum(((hits - trials * tp / n) / (1 - trials / n)) ** 2) / (tp * (1 - tp / n))
        END AS effect
    FROM promised
    WHERE n > 0
    GROUP BY alpha, tp, fp, n, is_recall
),

worst AS (SELECT recommended, max(effect) AS effect FROM effects GROUP BY recommended),

cells AS (
    SELECT grid.*, greatest(worst.effect, 1) AS effect
    FROM grid ASOF LEFT JOIN worst ON grid.tp + grid.fp <= worst.recommended
)

SELECT * REPLACE (tp / effect AS tp, fp / effect AS fp, fn / effect AS fn) FROM cells;
