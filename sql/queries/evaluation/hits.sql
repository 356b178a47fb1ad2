-- From the views `earlier` (events) and `later` (user_id, item_id, rating): what lists should find.
.read sql/queries/evaluation/ndcg.sql

-- A hit is a liked rating or a goal event. A scope is a kind of list: of new items, of the user's
-- own, or of all. Outside the main scope, only so many users are measured.
CREATE OR REPLACE TEMP TABLE hits AS
WITH
liked AS (
    SELECT DISTINCT user_id, item_id
    FROM later
    WHERE coalesce(rating::FLOAT >= $liked_from::FLOAT, true)
        AND user_id IS NOT NULL
        AND ($new_users OR user_id IN (SELECT user_id FROM earlier))
),

own AS (FROM liked SEMI JOIN (FROM earlier WHERE kind <> 0) USING (user_id, item_id)),

scoped AS (
    SELECT 'all' AS scope, * FROM liked
    UNION ALL SELECT 'repeat', * FROM own
    UNION ALL SELECT 'new', * FROM (FROM liked EXCEPT FROM own)
)

FROM scoped
WHERE list_contains($scopes, scope)
QUALIFY scope = $whole_scope::VARCHAR
    OR dense_rank() OVER (PARTITION BY scope ORDER BY hash(user_id) ASC) <= $most_users;
