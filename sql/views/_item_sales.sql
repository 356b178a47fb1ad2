-- An item's pace is its recent sales over those that its share of the longer run would give it.
-- Three sales on both sides keep one sale of a slow item from looking like a boom.
CREATE OR REPLACE VIEW recsql._item_sales AS
SELECT
    i.model,
    i.item_no,
    i.item_id,
    i.sales::DOUBLE AS sales,
    CASE WHEN m.clock = 'time' THEN round((i.sales + 3.0::DOUBLE) / (i.sales_slow * t.recent + 3), 6) END AS pace
FROM recsql.model_items AS i
JOIN (
    SELECT model, sum(sales) / sum(sales_slow) AS recent FROM recsql.model_items GROUP BY model
) AS t ON i.model = t.model
JOIN recsql.model_info AS m ON i.model = m.model
WHERE i.sales_slow > 0;
