-- The cell of the grid that is nearest the thresholds in use, which may have been edited.
-- Where alpha equals beta, gamma plays no part.
SELECT
    g.alpha, g.beta, g.gamma, g."precision", g.recall, g.f1,
    abs(g.alpha - m.alpha) + abs(g.beta - m.beta)
    + CASE WHEN m.alpha = m.beta THEN 0 ELSE abs(g.gamma - m.gamma) END AS distance
FROM recsql.grid AS g
JOIN recsql.models AS m ON g.model = m.model
WHERE g.model = $model AND g."precision" IS NOT NULL
ORDER BY distance ASC NULLS LAST, g.alpha ASC, g.beta ASC, g.gamma ASC
LIMIT 1;
