-- A fold's own settings and attributes, from the files that the evaluation exported.
.read sql/tables/log_settings.sql

-- Today's catalogue tells which items went on selling, so no fold's lists are held to it.
INSERT INTO recsql.log_settings BY NAME
SELECT * REPLACE (false AS catalogue) FROM exported('log_settings');

CREATE TABLE recsql.users AS FROM exported('users');
CREATE TABLE recsql.items AS FROM exported('items');
CREATE TABLE recsql.item_titles AS FROM exported('item_titles');

.read sql/tables/attributes.sql
INSERT INTO recsql.attribute_overrides FROM exported('attribute_overrides');
