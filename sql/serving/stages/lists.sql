-- _request, _askers, _moments and a call's filters and rules → titled lists. This ends the macro.
.read sql/serving/stages/history.sql
_allowed AS (FROM recsql._allowed(model, allow, deny, among)),
.read sql/serving/stages/shortlist.sql
.read sql/serving/stages/predicted.sql
.read sql/serving/stages/ranked.sql
,

-- A CTE that is not named in a query_table is never planned.
_under_rules AS (FROM recsql._ruled_lists(model, exclude, groups, max_per_group, boost, new_items))

SELECT _a.user_id, _r.rank, _r.item_id, _r.score, _r.predicted_rating, _r.reason, _t.title
FROM query_table(CASE
    WHEN concat(exclude, groups, max_per_group, boost, new_items) = '' THEN '_ranked' ELSE '_under_rules'
END) AS _r
JOIN _askers AS _a ON _r.asker = _a.asker
LEFT JOIN recsql.item_titles AS _t ON _r.item_id = _t.item_id
WHERE _r.rank <= _r.list_length
ORDER BY _r.asker ASC, _r.rank ASC
