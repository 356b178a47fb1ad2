-- A list for an anonymous basket, each item of which counts as liked.
--   items  a list of item ids. The other arguments and the columns are recommend's, less user_id.
CREATE OR REPLACE MACRO recsql.recommend_basket(
    items, n := 10, model := 'default', allow := NULL, deny := NULL, among := NULL,
    include_rated := false, order_by := 'relevance', alpha := NULL, beta := NULL, gamma := NULL
) AS TABLE
WITH
_request AS (
    FROM recsql._request(model, '@file_stamp', n, include_rated, order_by, alpha, beta, gamma)
),
_askers AS (SELECT 0 AS asker, recsql._user_key(NULL) AS user_id),
_basket AS (FROM recsql._allowed(model, coalesce(items::VARCHAR[], []), NULL, NULL)),

_history AS (
    SELECT 0 AS asker, _i.item_no, greatest(_m.liked_from, (_m.liked_from + _m.high) / 2)::FLOAT AS rating
    FROM _basket AS _i, _request AS _m
),
_allowed AS (FROM recsql._allowed(model, allow, deny, among))

SELECT * EXCLUDE (user_id) FROM recsql._lists(model, '_request', '_askers', '_history', '_allowed');

COMMENT ON MACRO TABLE recsql.recommend_basket IS 'A list for an anonymous basket of items. Example: FROM recsql.recommend_basket([1, 2])';
