-- A user's own items, most due first. The arguments are recommend's.
-- Columns: rank, item_id, score, times, last_at, title.
CREATE OR REPLACE MACRO recsql.buy_again(
    user, n := 10, model := 'default', allow := NULL, deny := NULL, among := NULL,
    exclude := NULL, groups := NULL, max_per_group := NULL, boost := NULL
) AS TABLE
WITH
.read sql/serving/stages/reorder_request.sql
_askers AS (SELECT 0 AS asker, _u._key AS user_id FROM (SELECT recsql._user_key(user) AS _key) AS _u)

SELECT _r.* EXCLUDE (asker)
FROM recsql._reorders(model, allow, deny, among, exclude, groups, max_per_group, boost) AS _r
ORDER BY _r.rank ASC NULLS LAST;

COMMENT ON MACRO TABLE recsql.buy_again IS 'The items that one user has had, most due first. Example: FROM recsql.buy_again(42, n := 5)';
