-- A first round has no loaded sources: its ids are the model's own numbers.
CREATE SCHEMA recsql;
CREATE TABLE recsql.rating_rows (user_id INTEGER, item_id INTEGER);
