-- The lists of many users at once: far quicker than a lateral join on recommend.
--   users  a table with a user_id column. The other arguments and the columns are recommend's.
CREATE OR REPLACE MACRO recsql.recommend_many(
    users, n := 10, model := 'default', allow := NULL, deny := NULL, among := NULL,
    include_rated := NULL, order_by := 'relevance', alpha := NULL, beta := NULL, gamma := NULL,
    exclude := NULL, groups := NULL, max_per_group := NULL, boost := NULL, new_items := NULL
) AS TABLE
WITH
_request AS (
    FROM recsql._request(model, '@file_stamp', n, include_rated, order_by, alpha, beta, gamma)
),
_askers AS (FROM recsql._askers(users)),
.read sql/serving/stages/moments.sql
.read sql/serving/stages/lists.sql
;

COMMENT ON MACRO TABLE recsql.recommend_many IS 'The lists for every user_id in a table. Example: WITH few AS (FROM recsql.user_clusters LIMIT 3) FROM recsql.recommend_many(''few'')';
