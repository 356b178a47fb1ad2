-- _askers (asker, user_id) → _moments: their events as they are now, among the items that the model
-- knows, with a row for those of one kind on one item at one step. `dated` is the step, if logged.
_moments AS (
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
    FROM _askers AS _a
    JOIN recsql.events AS _e ON _a.user_id = _e.user_id
    JOIN @model_items AS _i ON _e.item_id = _i.item_id
    GROUP BY _a.asker, _i.item_no, _e.step, _e.position, _e.kind
),
