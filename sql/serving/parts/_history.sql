-- What the askers have rated by now, among the items that the model knows.
--   askers: asker, user_id.  Columns: asker, item_no, rating.
--
-- The rule for repeats is that of the view recsql.ratings. A join on that view would make DuckDB
-- group every user's rows first, and a view that called a shared macro would fail under ATTACH.
CREATE OR REPLACE MACRO recsql._history(model, askers) AS TABLE
WITH _history_items AS (FROM recsql._of('model_items', model))

SELECT
    _a.asker,
    _i.item_no,
    CASE
        WHEN count(_r.rated_at) = count(*) THEN arg_max(_r.rating, (_r.rated_at, _r.position, _r.rating))
        ELSE arg_max(_r.rating, (_r.position, _r.rating))
    END::FLOAT AS rating
FROM recsql.rating_rows AS _r
JOIN query_table(askers) AS _a ON _r.user_id = _a.user_id
JOIN _history_items AS _i ON _r.item_id = _i.item_id
GROUP BY _a.asker, _i.item_no;
