-- The number of orders that a model was fitted on. A model of format 1 has no row.
CREATE TABLE IF NOT EXISTS recsql.model_orders (model VARCHAR, orders BIGINT);

-- Each item's strongest partners, in order of item_no, with the orders that hold both and either.
CREATE TABLE IF NOT EXISTS recsql.model_order_pairs (
    model VARCHAR, item_no INTEGER, other_no INTEGER, orders INTEGER, item_orders INTEGER,
    other_orders INTEGER
);
