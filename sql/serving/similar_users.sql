-- The users whose current ratings are most like one user's: the cosine of the two users' ratings,
-- each taken from its item's average. For purchases it is the cosine of what they bought.
-- Columns: rank, user_id, similarity, common (the number of items that both rated).
CREATE OR REPLACE MACRO recsql.similar_users(user, n := 10, model := 'default') AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n)),
_asked AS (SELECT recsql._user_key(user) AS _user),
_items AS (FROM recsql._of('model_items', model)),

_tastes AS (
    SELECT _r.user_id, _r.item_id, coalesce(_r.rating - coalesce(_i.average, _m.mean_rating), 1) AS taste
    FROM recsql.ratings AS _r
    LEFT JOIN _items AS _i ON _r.item_id = _i.item_id
    CROSS JOIN _request AS _m
),

_own AS (
    SELECT _t.item_id, _t.taste, sum(_t.taste * _t.taste) OVER () AS squares
    FROM _tastes AS _t
    JOIN _asked AS _a ON _t.user_id = _a._user
),

_others AS (
    SELECT
        _t.user_id,
        round(
            sum(_t.taste * _o.taste) / nullif(sqrt(sum(_t.taste * _t.taste) * max(_o.squares)), 0), 8
        ) AS similarity,
        count(_o.taste) AS common
    FROM _tastes AS _t
    JOIN _asked AS _a ON _t.user_id <> _a._user
    LEFT JOIN _own AS _o ON _t.item_id = _o.item_id
    GROUP BY _t.user_id
)

SELECT (row_number() OVER _best_first)::INTEGER AS rank, _o.*
FROM _others AS _o, _request AS _m
WHERE _o.similarity > 0
WINDOW _best_first AS (ORDER BY _o.similarity DESC, _o.user_id)
QUALIFY row_number() OVER _best_first <= _m.list_length
ORDER BY rank;

COMMENT ON MACRO TABLE recsql.similar_users IS 'The users whose ratings are most like those of one user. Example: FROM recsql.similar_users(42, n := 5)';
