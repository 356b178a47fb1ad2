-- The attributes of a fold's own database, from the files that the evaluation exported.
CREATE TABLE recsql.users AS FROM exported('users');
CREATE TABLE recsql.items AS FROM exported('items');
CREATE TABLE recsql.item_titles AS FROM exported('item_titles');

.read sql/tables/attributes.sql
INSERT INTO recsql.attribute_overrides FROM exported('attribute_overrides');
