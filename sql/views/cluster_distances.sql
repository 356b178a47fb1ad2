CREATE OR REPLACE VIEW recsql.cluster_distances AS
SELECT model, cluster, other_cluster, distance FROM recsql.model_distances;

COMMENT ON VIEW recsql.cluster_distances IS 'The mean Pearson distance, from 0 (alike) to 2 (opposite), between the users of two clusters, or within one. Example: FROM recsql.cluster_distances WHERE cluster = other_cluster';
