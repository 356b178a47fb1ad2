SELECT
    (SELECT count(*) FROM _recsql_users) AS users,
    (SELECT count(*) FROM _recsql_items) AS items,
    (SELECT count(*) FROM _recsql_guests) AS guests,
    (SELECT count(*) FROM recsql.events) AS events,
    (SELECT count(rating) FROM recsql.events WHERE user_id IS NOT NULL) AS ratings,
    clock,
    has_orders,
    low,
    high
FROM recsql.log_settings;
