CREATE OR REPLACE VIEW recsql.recommendations AS
SELECT
    l.model,
    l.user_id,
    -- An item that has left the catalogue leaves no gap.
    CASE
        WHEN @catalogue THEN row_number() OVER (PARTITION BY l.model, l.user_id ORDER BY l.rank ASC NULLS LAST)
        ELSE l.rank
    END::INTEGER AS rank,
    l.item_id,
    l.score,
    l.predicted_rating,
    l.reason,
    t.title
FROM recsql.model_lists AS l
LEFT JOIN recsql.item_titles AS t ON l.item_id = t.item_id
WHERE NOT @catalogue OR l.item_id IN (SELECT item_id FROM recsql.items WHERE @catalogue);

COMMENT ON VIEW recsql.recommendations IS 'The list of every user, as stored by the last fit. Example: FROM recsql.recommendations WHERE user_id = 42 ORDER BY model, rank';
