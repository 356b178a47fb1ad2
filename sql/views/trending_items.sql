CREATE OR REPLACE VIEW recsql.trending_items AS
SELECT
    s.model,
    (row_number() OVER (PARTITION BY s.model ORDER BY s.sales DESC, s.item_no ASC))::INTEGER AS rank,
    s.item_id,
    s.sales AS score,
    s.pace - 1 AS growth,
    t.title
FROM recsql._item_sales AS s
LEFT JOIN recsql.item_titles AS t ON s.item_id = t.item_id
WHERE NOT @catalogue OR s.item_id IN (SELECT item_id FROM recsql.items WHERE @catalogue);

COMMENT ON VIEW recsql.trending_items IS 'Every item that has sold, by its recent sales at the last fit, with its growth. Example: FROM recsql.trending_items WHERE rank <= 10 ORDER BY model, rank';
