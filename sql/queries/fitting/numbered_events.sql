-- The columns of recsql/kernels/events.py, with the step first, so that sorting on all puts them in
-- order. With `$latest`, an event is liked by its pair's latest rating rather than its own.
SELECT
    coalesce(u.number, g.number) AS row_no,
    coalesce(e.step, CASE WHEN $ordered THEN 'inf'::DOUBLE ELSE 0 END) AS step,
    i.number AS item_no,
    CASE
        WHEN e.kind = 1 AND coalesce(r.rating, e.rating)::FLOAT < $liked_from::FLOAT THEN 0.5
        ELSE e.kind
    END::FLOAT AS value,
    coalesce(e.quantity, 1)::FLOAT AS quantity,
    CASE
        WHEN $has_orders THEN (hash(e.order_id::VARCHAR, CASE WHEN e.order_id IS NULL THEN e.step END) >> 33)::INTEGER
        ELSE 0
    END AS order_no
FROM recsql.events AS e
JOIN _recsql_items AS i ON e.item_id = i.id
LEFT JOIN _recsql_users AS u ON e.user_id = u.id
LEFT JOIN _recsql_guests AS g ON CASE WHEN e.user_id IS NULL THEN e.order_id END = g.id
LEFT JOIN (FROM recsql.ratings WHERE $latest) AS r ON e.user_id = r.user_id AND e.item_id = r.item_id
WHERE coalesce(u.number, g.number) IS NOT NULL
