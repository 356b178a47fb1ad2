-- _askers (asker, user_id) → _moments: their events as they are now, among the items that the model
-- knows, with a row for those of one kind on one item at one step. `dated` is the step, if logged.
_item_numbers AS (
    FROM (SELECT model_items.model AS _model, item_no AS _no, item_id AS _id FROM recsql.model_items)
    WHERE _model = model::VARCHAR
),

_moments AS (
    SELECT
        _a.asker,
        _i._no AS item_no,
        _e.step,
        _e.step AS dated,
        _e.position,
        _e.kind,
        count(*) AS events,
        avg(_e.rating) AS stars,
        sum(coalesce(_e.quantity::FLOAT, 1)) AS quantity
    FROM _askers AS _a
    JOIN recsql.events AS _e ON _a.user_id = _e.user_id
    JOIN _item_numbers AS _i ON _e.item_id = _i._id
    GROUP BY _a.asker, _i._no, _e.step, _e.position, _e.kind
),
