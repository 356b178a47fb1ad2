-- The prediction for one pair, from the ratings as they are now.
-- Columns: user_id, item_id, predicted_rating, recommended (the gate's verdict), basis.
CREATE OR REPLACE MACRO recsql.predict(user, item, model := 'default') AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp')),
_pair AS (SELECT _a._user AS user_id, _a._item AS item_id FROM (SELECT user AS _user, item AS _item) AS _a)

SELECT _s.user_id, _s.item_id, _s.predicted_rating, _s.recommended, _s.basis
FROM recsql._scored(model, '_pair') AS _s;

COMMENT ON MACRO TABLE recsql.predict IS 'The predicted rating and the verdict of the gate for one user and item. Example: FROM recsql.predict(42, 1)';
