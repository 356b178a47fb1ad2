-- _askers, _moments and a call's filters and rules → _wanted: what each asker has had; _items.
_allowed AS (FROM recsql._allowed(model, allow, deny, among)),
_ruled AS (FROM recsql._ruled('_allowed', groups, max_per_group, boost)),
_items AS (FROM query_table(CASE WHEN concat(groups, max_per_group, boost) = '' THEN '_allowed' ELSE '_ruled' END)),
_reorder_excluded AS (FROM recsql._excluded('_askers', exclude)),

_wanted AS (
    SELECT _e.asker, _e.item_no, sum(_e.events) AS times, max(_e.dated) AS last_at
    FROM _moments AS _e
    WHERE _e.kind = 1
    GROUP BY _e.asker, _e.item_no
),
