-- predict under a second name: Superset's parser takes PREDICT for a keyword, and rewrites the call.
CREATE OR REPLACE MACRO recsql.prediction(user, item, model := 'default') AS TABLE
WITH
_this_file AS (FROM recsql._request(model, '@file_stamp')),
_predicted AS (FROM recsql.predict(user, item, model))

SELECT _p.* FROM _predicted AS _p, _this_file;

COMMENT ON MACRO TABLE recsql.prediction IS 'The same as predict, under a name that the SQL Lab of Superset leaves alone. Example: FROM recsql.prediction(42, 1)';
