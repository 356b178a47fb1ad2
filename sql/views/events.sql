-- The log with its meaning, where nothing can be returned. The settings are written in as
-- constants, because every live list plans this view anew.
CREATE OR REPLACE VIEW recsql.events AS
SELECT user_id, item_id, rating, rated_at, position, @step AS step, order_id, quantity, event, @kind AS kind
FROM recsql.rating_rows;
