-- Stands in for the ratings until some are loaded.
CREATE TABLE IF NOT EXISTS recsql.rating_log (user_id BIGINT, item_id BIGINT, rating DOUBLE);
