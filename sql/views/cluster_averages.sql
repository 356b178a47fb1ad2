CREATE OR REPLACE VIEW recsql.cluster_averages AS
SELECT a.model, a.cluster, i.item_id, t.title, a.average, a.raters, i.average AS overall_average
FROM recsql.model_averages AS a
JOIN recsql.model_items AS i ON a.model = i.model AND a.item_no = i.item_no
LEFT JOIN recsql.item_titles AS t ON i.item_id = t.item_id;

COMMENT ON VIEW recsql.cluster_averages IS 'The average rating of each item within each cluster, as the gate compares it with gamma. Example: FROM recsql.cluster_averages WHERE item_id = 1 ORDER BY model, cluster';
