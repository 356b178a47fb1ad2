-- What a load makes, over the little that a snapshot keeps of the user's tables.
.read sql/tables/log_settings.sql
CREATE VIEW recsql.users AS SELECT DISTINCT user_id FROM recsql._ratings WHERE user_id IS NOT NULL;
CREATE VIEW recsql.items AS FROM recsql._items;
CREATE VIEW recsql.item_titles AS FROM recsql._titles;

CREATE TABLE recsql.snapshot AS SELECT make_timestamp(epoch_us(now())) AS published_at;
COMMENT ON TABLE recsql.snapshot IS 'When this snapshot was published, in UTC. Example: FROM recsql.snapshot';
