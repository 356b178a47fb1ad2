-- One user's list, from the ratings as they are now.
--   allow, deny    lists of item ids
--   among          a table with an item_id column: only its items are offered
--   include_rated  also offer what the user has rated
--   order_by       'relevance' (times the chance of liking) or 'rating', as in the papers
--   alpha, beta, gamma  thresholds for this call alone
-- Columns: user_id, rank, item_id, score, predicted_rating, reason, title.
CREATE OR REPLACE MACRO recsql.recommend(
    user, n := 10, model := 'default', allow := NULL, deny := NULL, among := NULL,
    include_rated := false, order_by := 'relevance', alpha := NULL, beta := NULL, gamma := NULL
) AS TABLE
WITH
_request AS (
    FROM recsql._request(model, '@file_stamp', n, include_rated, order_by, alpha, beta, gamma)
),
_askers AS (SELECT 0 AS asker, _u._key AS user_id FROM (SELECT recsql._user_key(user) AS _key) AS _u),
_history AS (FROM recsql._history(model, '_askers')),
_allowed AS (FROM recsql._allowed(model, allow, deny, among))

FROM recsql._lists(model, '_request', '_askers', '_history', '_allowed');

COMMENT ON MACRO TABLE recsql.recommend IS 'The list for one user, from the ratings as they are now. Example: FROM recsql.recommend(42, n := 5)';
