-- The users whose current ratings are most like one user's: the cosine of the two users' ratings,
-- each taken from its item's average. For purchases it is the cosine of what they bought.
-- Columns: rank, user_id, similarity, common (the number of items that both rated).
--
-- Neither step takes in much over 150,000 events. The first finds suspects through the user's
-- rarest items, and the second works out the cosines of the likeliest.
CREATE OR REPLACE MACRO recsql.similar_users(user, n := 10, model := 'default') AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n)),
_asked AS (SELECT recsql._user_key(user) AS _user),
_items AS (FROM @model_items),
_users AS (FROM @model_users),

_clues AS (
    SELECT
        _r.item_id,
        _i.average,
        coalesce(avg(_r.rating) - _i.average, 1) AS taste,
        coalesce(_i.events, _i.ratings, 1) AS size
    FROM _asked AS _a
    JOIN recsql.rating_rows AS _r ON _a._user = _r.user_id
    LEFT JOIN _items AS _i ON _r.item_id = _i.item_id
    GROUP BY _r.item_id, _i.average, size
    QUALIFY sum(size) OVER (ORDER BY size ASC, _r.item_id ASC) - size < 150000
),

_shared AS (
    SELECT _r.user_id, avg(_c.taste * coalesce(_r.rating - _c.average, 1)) AS product
    FROM _clues AS _c
    JOIN recsql.rating_rows AS _r ON _c.item_id = _r.item_id
    -- Of a huge item, a sample of its users.
    WHERE _r.user_id IS NOT NULL AND (_c.size < 150000 OR hash(_r.user_id) % (1 + _c.size // 150000) = 0)
    GROUP BY _r.user_id, _r.item_id
),

_suspects AS (
    SELECT
        _s.user_id,
        greatest(_u.events, _u.ratings, count(*)) AS size,
        round(sum(_s.product) / sqrt(greatest(_u.ratings, count(*))), 8) AS promise
    FROM _shared AS _s
    LEFT JOIN _users AS _u ON _s.user_id = _u.user_id
    GROUP BY _s.user_id, _u.events, _u.ratings
),

_likeliest AS (
    SELECT _s.user_id
    FROM _suspects AS _s, _request AS _m
    WINDOW _in_turn AS (ORDER BY _s.promise DESC NULLS LAST, _s.user_id ASC ROWS UNBOUNDED PRECEDING)
    QUALIFY sum(_s.size) OVER _in_turn <= 150000 OR row_number() OVER _in_turn / 5 <= _m.list_length
    UNION
    SELECT _a._user FROM _asked AS _a
),

_moments AS (
    SELECT _e.user_id, _e.item_id, _e.step, _e.position, avg(_e.rating) AS stars
    FROM _likeliest AS _l
    JOIN recsql.events AS _e ON _l.user_id = _e.user_id
    WHERE _e.kind = 1
    GROUP BY _e.user_id, _e.item_id, _e.step, _e.position
),

_ratings AS (
    SELECT
        _e.user_id,
        _e.item_id,
.read sql/serving/stages/latest_rating.sql
        AS rating
    FROM _moments AS _e
    GROUP BY _e.user_id, _e.item_id
),

_tastes AS (
    SELECT _r.user_id, _r.item_id, coalesce(_r.rating - coalesce(_i.average, _m.mean_rating), 1) AS taste
    FROM _ratings AS _r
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
WINDOW _best_first AS (ORDER BY _o.similarity DESC, _o.user_id ASC)
QUALIFY row_number() OVER _best_first <= _m.list_length
ORDER BY rank ASC;

COMMENT ON MACRO TABLE recsql.similar_users IS 'The users whose ratings are most like those of one user. Example: FROM recsql.similar_users(42, n := 5)';
