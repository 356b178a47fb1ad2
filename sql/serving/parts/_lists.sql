-- The whole way from askers and their moments to titled lists. Rules are planned only if given.
CREATE OR REPLACE MACRO recsql._lists(
    model, request, askers, moments, allowed, exclude, groups, max_per_group, boost, new_items
) AS TABLE
WITH
_list_history AS (FROM recsql._history(request, moments)),
_list_activity AS (FROM recsql._activity(request, askers, '_list_history')),

_list_plain AS (
    WITH
    _pairs AS (FROM recsql._shortlist(model, request, '_list_history', '_list_activity', allowed)),
    _judged AS (FROM recsql._predicted(model, request, askers, '_list_history', '_pairs'))

    FROM recsql._ranked('_judged')
),

_list_ruled AS (
    WITH
    _ruled AS (FROM recsql._ruled(allowed, groups, max_per_group, boost)),
    _excluded AS (FROM recsql._excluded(askers, exclude)),
    _pairs AS (
        FROM recsql._ruled_shortlist(
            model, request, '_list_history', '_list_activity', '_ruled', '_excluded', new_items
        )
    ),
    _judged AS (FROM recsql._predicted(model, request, askers, '_list_history', '_pairs')),
    _ranked AS (FROM recsql._ranked('_judged', depth := 1000000000000))

    FROM recsql._capped('_ranked', max_per_group, new_items)
)

SELECT _a.user_id, _r.rank, _r.item_id, _r.score, _r.predicted_rating, _r.reason, _t.title
FROM query_table(CASE
    WHEN concat(exclude, groups, max_per_group, boost, new_items) = '' THEN '_list_plain' ELSE '_list_ruled'
END) AS _r
JOIN query_table(askers) AS _a ON _r.asker = _a.asker
LEFT JOIN recsql.item_titles AS _t ON _r.item_id = _t.item_id
ORDER BY _a.asker ASC NULLS LAST, _r.rank ASC NULLS LAST;
