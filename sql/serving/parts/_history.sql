-- What the askers have rated by now, among the items that the model knows.
--   askers: asker, user_id.  Columns: asker, item_no, rating.
CREATE OR REPLACE MACRO recsql._history(model, askers) AS TABLE
WITH _history_items AS (FROM recsql._of('model_items', model))

SELECT _a.asker, _i.item_no, _r.rating::FLOAT AS rating
FROM recsql.ratings AS _r
JOIN query_table(askers) AS _a ON _r.user_id = _a.user_id
JOIN _history_items AS _i ON _r.item_id = _i.item_id;
