-- One row: what the columns and values of recsql.rating_rows mean.
CREATE TABLE IF NOT EXISTS recsql.log_settings (
    clock VARCHAR,  -- 'time', 'sequence', or NULL where the events have no order
    has_ratings BOOLEAN NOT NULL DEFAULT false,
    has_orders BOOLEAN NOT NULL DEFAULT false,
    has_quantity BOOLEAN NOT NULL DEFAULT false,
    low DOUBLE,  -- the ends of the rating scale
    high DOUBLE,
    goal VARCHAR[] NOT NULL DEFAULT [],  -- events in lower case; none means every event
    negative VARCHAR[] NOT NULL DEFAULT [],
    returned VARCHAR[] NOT NULL DEFAULT [],  -- events that cancel a purchase
    catalogue BOOLEAN NOT NULL DEFAULT false,  -- whether lists hold only recsql.items
    options VARCHAR NOT NULL DEFAULT '{}'  -- as JSON, those of `load` that later loads inherit
);

COMMENT ON TABLE recsql.log_settings IS 'What the last load took the log to mean. To change it, load again. Example: FROM recsql.log_settings';
