-- The mean distances among the given $clusters.
SELECT cluster, other_cluster, distance
FROM recsql.cluster_distances
WHERE model = $model AND list_contains($clusters, cluster) AND list_contains($clusters, other_cluster)
ORDER BY cluster ASC, other_cluster ASC;
