-- One fold as a database of its own, over the files that the evaluation exported.
CREATE SCHEMA recsql;

CREATE TABLE recsql.rating_rows AS
SELECT user_id, item_id, rating, rated_at, 0::BIGINT AS position,
    NULL::DOUBLE AS sequence, NULL::VARCHAR AS order_id, NULL::DOUBLE AS quantity, NULL::VARCHAR AS event
FROM read_parquet(getvariable('folder') || '/ratings.parquet')
WHERE fold IS DISTINCT FROM getvariable('fold');

.read sql/queries/store/plain_log_settings.sql

CREATE TABLE test AS
SELECT user_id, item_id, rating
FROM read_parquet(getvariable('folder') || '/ratings.parquet')
WHERE fold = getvariable('fold');

CREATE TABLE recsql.users AS FROM read_parquet(getvariable('folder') || '/users.parquet');
CREATE TABLE recsql.items AS FROM read_parquet(getvariable('folder') || '/items.parquet');
CREATE TABLE recsql.item_titles AS FROM read_parquet(getvariable('folder') || '/item_titles.parquet');

.read sql/tables/attributes.sql
INSERT INTO recsql.attribute_overrides
FROM read_parquet(getvariable('folder') || '/attribute_overrides.parquet');
