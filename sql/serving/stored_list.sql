-- One user's stored list, only while it is exactly what `recommend` would work out: the user's
-- events, the thresholds and the catalogue are as the fit saw them. Columns: those of recommend.
--
-- Each table is filtered on the arguments themselves, under private names: that plans and scans
-- sooner than joins do.
CREATE OR REPLACE MACRO recsql.stored_list(user, n := 10, model := 'default') AS TABLE
WITH
_list AS (
    FROM (
        SELECT
            model_lists.model AS _model, user_id AS _user, rank AS _rank, item_id AS _item, score AS _score,
            predicted_rating AS _rating, reason AS _reason
        FROM recsql.model_lists
    )
    WHERE _model = model::VARCHAR AND _user = recsql._user_key(user) AND _rank <= n::BIGINT
),

_fitted AS (
    FROM (SELECT model_users.model AS _model, user_id AS _user, rows_digest AS _digest FROM recsql.model_users)
    WHERE _model = model::VARCHAR AND _user = recsql._user_key(user)
),

_logged AS (
    FROM (SELECT user_id AS _user, rows_digest AS _digest FROM recsql._row_digests)
    WHERE _user = recsql._user_key(user)
),

_current AS (
    FROM (SELECT _current_models.model AS _model, stored AS _stored, file_stamp AS _stamp FROM recsql._current_models)
    WHERE _model = model::VARCHAR AND _stored >= n::BIGINT AND _stamp = '@file_stamp'
)

SELECT
    _l._user AS user_id,
    _l._rank AS rank,
    _l._item AS item_id,
    _l._score AS score,
    _l._rating AS predicted_rating,
    _l._reason AS reason,
    _t.title
FROM _list AS _l
LEFT JOIN recsql.item_titles AS _t ON _l._item = _t.item_id
CROSS JOIN (SELECT 1 FROM _fitted AS _f, _logged AS _d, _current WHERE _f._digest = _d._digest)
ORDER BY _l._rank ASC;

COMMENT ON MACRO TABLE recsql.stored_list IS 'The stored list of one user, or no rows if it is out of date. Example: FROM recsql.stored_list(42, n := 5)';
