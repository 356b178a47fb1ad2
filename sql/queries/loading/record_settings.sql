INSERT INTO recsql.log_settings VALUES (
    $clock, $has_ratings, $has_orders, $has_quantity, $low, $high, $goal, $negative, $returned,
    $catalogue, $options
);
