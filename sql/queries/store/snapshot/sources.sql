-- The views that a load makes, over the little that a snapshot keeps of the user's tables.
CREATE VIEW recsql.rating_rows AS 
SELECT *, 0::BIGINT AS position, NULL::DOUBLE AS sequence, NULL::VARCHAR AS order_id, NULL::DOUBLE AS quantity, NULL::VARCHAR AS event
FROM recsql._ratings;
.read sql/queries/store/plain_log_settings.sql
CREATE VIEW recsql.users AS SELECT DISTINCT user_id FROM recsql._ratings;
CREATE VIEW recsql.items AS FROM recsql._items;
CREATE VIEW recsql.item_titles AS FROM recsql._items WHERE title IS NOT NULL;

CREATE TABLE recsql.snapshot AS SELECT make_timestamp(epoch_us(now())) AS published_at;
COMMENT ON TABLE recsql.snapshot IS 'When this snapshot was published, in UTC. Example: FROM recsql.snapshot';
