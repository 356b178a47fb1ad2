-- The events that count, in user order, so that a live list reads only its user's part.
-- A replaced rating gives way to the current one.
SELECT
    e.user_id,
    e.item_id,
    CASE WHEN e.rating IS NOT NULL THEN coalesce(r.rating, e.rating) END AS rating,
    e.rated_at,
    e.position,
    CASE WHEN s.clock = 'sequence' THEN e.step END AS sequence,
    e.order_id,
    e.quantity,
    e.event
FROM recsql.events AS e
CROSS JOIN recsql.log_settings AS s
LEFT JOIN recsql.ratings AS r ON e.user_id = r.user_id AND e.item_id = r.item_id
ORDER BY e.user_id ASC NULLS LAST, e.item_id ASC;
