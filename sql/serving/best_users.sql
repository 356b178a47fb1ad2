-- The users to offer an item to: those who have not rated it, ordered as a list is.
-- Columns: rank, user_id, item_id, score, predicted_rating, reason.
CREATE OR REPLACE MACRO recsql.best_users(item, n := 10, model := 'default') AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n)),
_allowed AS (FROM recsql._allowed(model, [item], NULL, NULL)),
_askers AS (FROM recsql._askers('recsql.rating_rows')),
_history AS (FROM recsql._history(model, '_askers')),
_profiles AS (FROM recsql._profiles(model, '_request', '_askers', '_history')),
_pairs AS (FROM recsql._shortlist(model, '_request', '_profiles', '_history', '_allowed')),
_estimates AS (FROM recsql._estimates(model, '_request', '_profiles', '_history', '_pairs'))

SELECT
    (row_number() OVER _best_first)::INTEGER AS rank,
    _a.user_id,
    _j.item_id,
    _j.score,
    _j.predicted_rating,
    _j.reason
FROM recsql._judged('_request', '_estimates') AS _j
JOIN _askers AS _a ON _j.asker = _a.asker
WINDOW _best_first AS (ORDER BY _j.passes DESC, _j.score DESC, _j.asker)
QUALIFY row_number() OVER _best_first <= _j.list_length
ORDER BY rank;

COMMENT ON MACRO TABLE recsql.best_users IS 'The users most likely to pick and like one item. Example: FROM recsql.best_users(1, n := 5)';
