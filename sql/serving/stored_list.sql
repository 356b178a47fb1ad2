-- One user's stored list, only while it is exactly what `recommend` would work out: the user's
-- events, the thresholds and the catalogue are as the fit saw them. Columns: those of recommend.
CREATE OR REPLACE MACRO recsql.stored_list(user, n := 10, model := 'default') AS TABLE
SELECT _l.user_id, _l.rank, _l.item_id, _l.score, _l.predicted_rating, _l.reason, _t.title
FROM (SELECT concat(model) AS _model, recsql._user_key(user) AS _user, n::BIGINT AS _n) AS _a
JOIN recsql.model_lists AS _l ON _a._model = _l.model AND _a._user = _l.user_id AND _a._n >= _l.rank
LEFT JOIN recsql.item_titles AS _t ON _l.item_id = _t.item_id
JOIN recsql.model_users AS _u ON _a._model = _u.model AND _a._user = _u.user_id
JOIN recsql._current_models AS _m ON _a._model = _m.model AND _a._n <= _m.stored
JOIN (
    SELECT
.read sql/serving/stages/digests.sql
    FROM recsql.events AS _e, (SELECT recsql._user_key(user) AS _user) AS _a
    WHERE _e.user_id = _a._user
) AS _d ON _u.events_digest = _d.events_digest AND _u.ratings_digest = _d.ratings_digest
WHERE _m.file_stamp = '@file_stamp'
ORDER BY _l.rank ASC NULLS LAST;

COMMENT ON MACRO TABLE recsql.stored_list IS 'The stored list of one user, or no rows if it is out of date. Example: FROM recsql.stored_list(42, n := 5)';
