-- _request, _askers, _moments and a call's filters and rules → titled lists. This ends the macro.
.read sql/serving/stages/history.sql
_allowed AS (FROM recsql._allowed(model, allow, deny, among)),
.read sql/serving/stages/links.sql
.read sql/serving/stages/shortlist.sql
.read sql/serving/stages/predicted.sql
.read sql/serving/stages/ranked.sql
,

-- A CTE that is not named in a query_table is never planned.
_under_rules AS (FROM recsql._ruled_lists(model, exclude, groups, max_per_group, boost, new_items)),

_listed AS (
    FROM query_table(CASE
        WHEN concat(exclude, groups, max_per_group, boost, new_items) = '' THEN '_ranked' ELSE '_under_rules'
    END)
)

.read sql/serving/stages/titled.sql
