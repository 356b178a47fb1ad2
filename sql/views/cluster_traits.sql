CREATE OR REPLACE VIEW recsql.cluster_traits AS
SELECT
    model,
    cluster,
    row_number() OVER (
        PARTITION BY model, cluster ORDER BY share - overall_share DESC, attribute ASC, value ASC
    )::INTEGER AS rank,
    attribute,
    value,
    share,
    overall_share,
    share / overall_share AS lift
FROM recsql.model_traits;

COMMENT ON VIEW recsql.cluster_traits IS 'The user attributes that set each cluster apart: the share of its users who have a value, beside the share of all users. Example: FROM recsql.cluster_traits ORDER BY model, cluster, rank';
