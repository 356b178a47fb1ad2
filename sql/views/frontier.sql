-- A cell is on the frontier when its precision beats that of every cell with at least its recall.
-- Among equal cells the narrowest incentive stands for all, as in best_thresholds.
CREATE OR REPLACE VIEW recsql.frontier AS
WITH cells AS (
    SELECT 'gate' AS gate, * FROM recsql.model_grid
    UNION ALL
    SELECT 'no gate' AS gate, * FROM recsql.model_grid WHERE alpha = beta
)

SELECT model, gate, alpha, beta, gamma, "precision", recall, f1
FROM cells
WHERE tp > 0
QUALIFY "precision" > coalesce(max("precision") OVER (
    PARTITION BY model, gate ORDER BY tp DESC, fp ASC, alpha - beta ASC, alpha ASC, gamma ASC
    ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
), 0)
ORDER BY model ASC, gate ASC, recall ASC;

COMMENT ON VIEW recsql.frontier IS 'The cells of the grid that no other beats on both precision and recall, with the gate and with a single threshold (no gate). Example: FROM recsql.frontier WHERE "precision" >= 0.8 ORDER BY recall DESC LIMIT 5';
