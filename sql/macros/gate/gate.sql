-- The incentive/penalty rule: true when the prediction reaches alpha, or reaches beta while the
-- cluster's average reaches gamma. With no average (NULL), the item takes the penalty.
CREATE OR REPLACE MACRO recsql.gate(predicted_rating, cluster_average, alpha, beta, gamma) AS
coalesce(
    predicted_rating >= alpha OR (predicted_rating >= beta AND cluster_average >= gamma), false
);

COMMENT ON MACRO recsql.gate IS 'Whether a predicted rating and a cluster average pass the thresholds alpha, beta and gamma. Example: SELECT recsql.gate(3.8, 4.3, 4.5, 3.5, 3.0)';
