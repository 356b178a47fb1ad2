-- predict under a second name: Superset's parser takes PREDICT for a keyword, and rewrites the call.
CREATE OR REPLACE MACRO recsql.prediction(user, item, model := 'default') AS TABLE
FROM recsql.predict(user, item, model := model);

COMMENT ON MACRO TABLE recsql.prediction IS 'The same as predict, under a name that the SQL Lab of Superset leaves alone. Example: FROM recsql.prediction(42, 1)';
