-- One user's list, from the events as they are now.
--   allow, deny    lists of item ids
--   among          a table with an item_id column: only its items are offered
--   include_rated  also offer what the user has; by default, as the model was fitted
--   order_by       'relevance', the learned order, or 'rating', as in the papers
--   alpha, beta, gamma  thresholds for this call alone
--   exclude        a table of user_id, item_id: never that item for that user
--   groups, max_per_group  a table of item_id, label, and the most of one label in a list
--   boost          a table of item_id, boost, which multiplies the score
--   new_items      how many places are kept for items with no events yet
-- Columns: user_id, rank, item_id, score, predicted_rating, reason, title.
CREATE OR REPLACE MACRO recsql.recommend(
    user, n := 10, model := 'default', allow := NULL, deny := NULL, among := NULL,
    include_rated := NULL, order_by := 'relevance', alpha := NULL, beta := NULL, gamma := NULL,
    exclude := NULL, groups := NULL, max_per_group := NULL, boost := NULL, new_items := NULL
) AS TABLE
WITH
_request AS (
    FROM recsql._request(model, '@file_stamp', n, include_rated, order_by, alpha, beta, gamma)
),
_askers AS (SELECT 0 AS asker, _u._key AS user_id FROM (SELECT recsql._user_key(user) AS _key) AS _u),
.read sql/serving/stages/moments.sql
.read sql/serving/stages/lists.sql
;

COMMENT ON MACRO TABLE recsql.recommend IS 'The list for one user, from the events as they are now. Example: FROM recsql.recommend(42, n := 5)';
