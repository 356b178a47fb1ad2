-- The askers' events as they are now, among the items that the model knows: a row for those of one
-- kind on one item at one step.
--   askers: asker, user_id.
-- Columns: asker, item_no, step, dated (the step again, where it may be a time), position, kind,
--   events, stars, quantity.
CREATE OR REPLACE MACRO recsql._moments(model, askers) AS TABLE
WITH _moment_items AS (FROM recsql._of('model_items', model))

SELECT
    _a.asker,
    _i.item_no,
    _e.step,
    _e.step AS dated,
    _e.position,
    _e.kind,
    count(*) AS events,
    avg(_e.rating) AS stars,
    sum(coalesce(_e.quantity::FLOAT, 1)) AS quantity
FROM query_table(askers) AS _a
JOIN recsql.events AS _e ON _a.user_id = _e.user_id
JOIN _moment_items AS _i ON _e.item_id = _i.item_id
GROUP BY _a.asker, _i.item_no, _e.step, _e.position, _e.kind;
