-- _moments → _history with the ratings alone, which is all that a prediction needs.
_history AS (
    SELECT
        _e.asker,
        _e.item_no,
.read sql/serving/stages/latest_rating.sql
        AS rating
    FROM _moments AS _e
    GROUP BY _e.asker, _e.item_no
),
