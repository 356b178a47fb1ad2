-- buy_again for many users at once.
--   users  a table with a user_id column
-- Columns: user_id, then those of buy_again.
CREATE OR REPLACE MACRO recsql.buy_again_many(
    users, n := 10, model := 'default', allow := NULL, deny := NULL, among := NULL,
    exclude := NULL, groups := NULL, max_per_group := NULL, boost := NULL
) AS TABLE
WITH
.read sql/serving/stages/reorder_request.sql
_askers AS (FROM recsql._askers(users))

SELECT _a.user_id, _r.* EXCLUDE (asker)
FROM recsql._reorders(model, allow, deny, among, exclude, groups, max_per_group, boost) AS _r
JOIN _askers AS _a ON _r.asker = _a.asker
ORDER BY _r.asker ASC NULLS LAST, _r.rank ASC NULLS LAST;

COMMENT ON MACRO TABLE recsql.buy_again_many IS 'buy_again for every user_id in a table. Example: WITH few AS (FROM recsql.user_clusters LIMIT 3) FROM recsql.buy_again_many(''few'')';
