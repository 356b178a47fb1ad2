CREATE OR REPLACE VIEW recsql.items_bought_together AS
WITH ranked AS (
    SELECT
        p.*,
        i.item_id,
        o.item_id AS other_item_id,
        (row_number() OVER (
            PARTITION BY p.model, i.item_id ORDER BY p.score DESC, p.other_no ASC
        ))::INTEGER AS rank
    FROM recsql._order_pairs AS p
    JOIN recsql.model_items AS i ON p.model = i.model AND p.item_no = i.item_no
    JOIN recsql.model_items AS o ON p.model = o.model AND p.other_no = o.item_no
    WHERE NOT @catalogue OR o.item_id IN (SELECT item_id FROM recsql.items WHERE @catalogue)
    QUALIFY rank <= 20
)

SELECT
    r.model,
    r.item_id,
    t.title,
    r.rank,
    r.other_item_id,
    ot.title AS other_title,
    r.orders,
    r.confidence,
    r.lift
FROM ranked AS r
LEFT JOIN recsql.item_titles AS t ON r.item_id = t.item_id
LEFT JOIN recsql.item_titles AS ot ON r.other_item_id = ot.item_id;

COMMENT ON VIEW recsql.items_bought_together IS 'For each item, the 20 that go most with it in one order. Example: FROM recsql.items_bought_together WHERE item_id = 1 ORDER BY model, rank';
