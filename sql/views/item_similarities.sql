CREATE OR REPLACE VIEW recsql.item_similarities AS
WITH ranked AS (
    SELECT
        s.model,
        i.item_id,
        row_number() OVER (
            PARTITION BY s.model, i.item_id ORDER BY s.similarity DESC, s.similar_no
        )::INTEGER AS rank,
        s.similar_no,
        s.similarity
    FROM recsql.model_similar AS s
    JOIN recsql.model_items AS i ON s.model = i.model AND s.item_no = i.item_no
)

SELECT
    r.model,
    r.item_id,
    t.title,
    r.rank,
    o.item_id AS similar_item_id,
    ot.title AS similar_title,
    r.similarity::DOUBLE AS similarity
FROM ranked AS r
JOIN recsql.model_items AS o ON r.model = o.model AND r.similar_no = o.item_no
LEFT JOIN recsql.item_titles AS t ON r.item_id = t.item_id
LEFT JOIN recsql.item_titles AS ot ON o.item_id = ot.item_id;

COMMENT ON VIEW recsql.item_similarities IS 'The items most like each item. Example: FROM recsql.item_similarities WHERE item_id = 1 ORDER BY model, rank';
