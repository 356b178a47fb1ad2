CREATE OR REPLACE VIEW recsql.item_similarities AS
WITH ranked AS (
    SELECT
        s.model,
        i.item_id,
        row_number() OVER (
            PARTITION BY s.model, i.item_id
            ORDER BY s.similarity DESC NULLS LAST, s.similar_no ASC NULLS LAST
        )::INTEGER AS rank,
        o.item_id AS similar_item_id,
        s.similarity
    FROM recsql.model_similar AS s
    JOIN recsql.model_items AS i ON s.model = i.model AND s.item_no = i.item_no
    JOIN recsql.model_items AS o ON s.model = o.model AND s.similar_no = o.item_no
    WHERE NOT @catalogue OR o.item_id IN (SELECT item_id FROM recsql.items WHERE @catalogue)
)

SELECT
    r.model,
    r.item_id,
    t.title,
    r.rank,
    r.similar_item_id,
    ot.title AS similar_title,
    r.similarity::DOUBLE AS similarity
FROM ranked AS r
LEFT JOIN recsql.item_titles AS t ON r.item_id = t.item_id
LEFT JOIN recsql.item_titles AS ot ON r.similar_item_id = ot.item_id
WHERE r.rank <= 20;

COMMENT ON VIEW recsql.item_similarities IS 'Up to 20 items most like each item. Example: FROM recsql.item_similarities WHERE item_id = 1 ORDER BY model, rank';
