-- The users to offer an item to, ordered as a list is.
--   include_rated  also those who have had it; by default, as the model was fitted
-- The filters and rules are recommend's. To spare reading everyone's history, only the 2,000 users
-- (or 5 n) whose items link most strongly to it are scored, and as many of its past buyers.
-- Columns: rank, user_id, item_id, score, predicted_rating, reason.
CREATE OR REPLACE MACRO recsql.best_users(
    item, n := 10, model := 'default', include_rated := NULL, allow := NULL, deny := NULL,
    among := NULL, exclude := NULL, groups := NULL, max_per_group := NULL, boost := NULL
) AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n, include_rated)),
_known AS (FROM @model_items),
_users AS (FROM @model_users),
_all_links AS (FROM @model_links),
_asked AS (SELECT recsql._item_key(item) AS _item),
_filtered AS (FROM recsql._allowed(model, allow, deny, among)),
_allowed AS (SELECT _i.* FROM _filtered AS _i JOIN _asked AS _a ON _i.item_id = _a._item),
_items AS (FROM recsql._ruled('_allowed', groups, max_per_group, boost)),

_sources AS (
    SELECT _i.item_id, sum(_l.weight::DOUBLE + _l.liked_weight) AS weight, false AS is_asked
    FROM _allowed AS _a
    JOIN _all_links AS _l ON _a.item_no = _l.linked_no
    JOIN _known AS _i ON _l.item_no = _i.item_no
    GROUP BY _i.item_id
    QUALIFY row_number() OVER (ORDER BY sum(_l.weight::DOUBLE + _l.liked_weight) DESC NULLS LAST, _i.item_id ASC NULLS LAST) <= 50
    UNION ALL
    SELECT _a.item_id, 0, true FROM _allowed AS _a
),

_signs AS (
    SELECT _e.user_id, _s.weight, _s.is_asked AND _e.kind = 1 AS has_it, _s.is_asked AS knows_it
    FROM _sources AS _s
    JOIN recsql.events AS _e ON _s.item_id = _e.item_id
    WHERE _e.user_id IS NOT NULL
    UNION ALL
    SELECT _u.user_id, 1e-9 * coalesce(_u.events, _u.ratings), false, false
    FROM _users AS _u
    WHERE coalesce(_u.events, _u.ratings) > 0
),

_everyone AS (
    SELECT
        _s.user_id AS asker,
        _s.user_id,
        round(sum(_s.weight), 12) AS weight,
        bool_or(_s.has_it) AS has_it,
        bool_or(_s.knows_it) AS knows_it
    FROM _signs AS _s
    GROUP BY _s.user_id
),

_excluded AS (FROM recsql._excluded('_everyone', exclude)),

_likely AS (
    SELECT _u.user_id
    FROM _everyone AS _u
    CROSS JOIN _request AS _m
    CROSS JOIN _allowed AS _i
    LEFT JOIN _excluded AS _x ON _u.asker = _x.asker AND _i.item_id = _x.item_id
    WHERE _x.asker IS NULL AND (_m.keeps_rated OR NOT _u.has_it)
    QUALIFY greatest(2000, 5.0 * _m.list_length) >= row_number() OVER (
        PARTITION BY _u.knows_it ORDER BY _u.weight DESC NULLS LAST, _u.user_id ASC NULLS LAST
    )
),

_askers AS (FROM recsql._askers('_likely')),
.read sql/serving/stages/moments.sql
.read sql/serving/stages/history.sql
_wanted AS (SELECT _u.asker, _i.item_no FROM _activity AS _u, _allowed AS _i WHERE _u.items > 0),
.read sql/serving/stages/pair_relevance.sql
.read sql/serving/stages/predicted.sql
_listable AS (FROM _judged AS _j WHERE _j.listable)

SELECT
    (row_number() OVER _best_first)::INTEGER AS rank,
    _a.user_id,
    _j.item_id,
    _j.score,
    _j.predicted_rating,
    _j.reason
FROM _listable AS _j
JOIN _askers AS _a ON _j.asker = _a.asker
WINDOW _best_first AS (ORDER BY _j.passes DESC NULLS LAST, _j.score DESC NULLS LAST, _j.asker ASC NULLS LAST)
QUALIFY row_number() OVER _best_first <= _j.list_length
ORDER BY rank ASC NULLS LAST;

COMMENT ON MACRO TABLE recsql.best_users IS 'The users most likely to pick and like one item. Example: FROM recsql.best_users(1, n := 5)';
