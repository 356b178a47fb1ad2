-- One user's stored list, only while it is exactly what `recommend` would work out: the user's
-- events, the thresholds and the catalogue are as the fit saw them. Columns: those of recommend.
--
-- Each table is filtered on the arguments themselves, under private names and with no CTE: that
-- plans and scans sooner than joins do.
CREATE OR REPLACE MACRO recsql.stored_list(user, n := 10, model := 'default') AS TABLE
SELECT
    _l._user AS user_id,
    _l._rank AS rank,
    _l._item AS item_id,
    _l._score AS score,
    _l._rating AS predicted_rating,
    _l._reason AS reason,
    _t.title
FROM (
    FROM recsql.model_lists AS _l (_model, _user, _rank, _item, _score, _rating, _reason)
    WHERE _model = model::VARCHAR AND _user = recsql._user_key(user) AND _rank <= n::BIGINT
) AS _l
LEFT JOIN recsql.item_titles AS _t ON _l._item = _t.item_id
CROSS JOIN (
    SELECT 1
    FROM (
        FROM (SELECT _u.model AS _model, _u.user_id AS _user, _u.rows_digest AS _fitted FROM recsql.model_users AS _u)
        WHERE _model = model::VARCHAR AND _user = recsql._user_key(user)
    ), (
        SELECT sum(_hash)::BIGINT AS _logged
        FROM (
            SELECT
                r.user_id AS _user,
.read sql/serving/stages/row_hash.sql
                AS _hash
            FROM recsql.rating_rows AS r
        )
        WHERE _user = recsql._user_key(user)
    ), (
        FROM recsql._current_models AS _c (_model, _stored, _stamp)
        WHERE _model = model::VARCHAR AND _stored >= n::BIGINT AND _stamp = '@file_stamp'
    )
    WHERE _fitted = _logged
)
ORDER BY _l._rank ASC;

COMMENT ON MACRO TABLE recsql.stored_list IS 'The stored list of one user, or no rows if it is out of date. Example: FROM recsql.stored_list(42, n := 5)';
