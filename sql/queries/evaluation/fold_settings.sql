.read sql/tables/log_settings.sql

-- Today's catalogue tells which items went on selling, so no fold's lists are held to it.
INSERT INTO recsql.log_settings BY NAME
SELECT * REPLACE (false AS catalogue) FROM exported('log_settings');
