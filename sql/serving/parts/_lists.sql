-- The whole way from askers and their histories to titled lists.
CREATE OR REPLACE MACRO recsql._lists(model, request, askers, history, allowed) AS TABLE
WITH
_list_profiles AS (FROM recsql._profiles(model, request, askers, history)),
_list_shortlist AS (FROM recsql._shortlist(model, request, '_list_profiles', history, allowed)),

_list_estimates AS (
    FROM recsql._estimates(model, request, '_list_profiles', history, '_list_shortlist')
)

SELECT _a.user_id, _r.rank, _r.item_id, _r.score, _r.predicted_rating, _r.reason, _t.title
FROM recsql._ranked(request, '_list_estimates') AS _r
JOIN query_table(askers) AS _a ON _r.asker = _a.asker
LEFT JOIN recsql.item_titles AS _t ON _r.item_id = _t.item_id
ORDER BY _a.asker, _r.rank;
