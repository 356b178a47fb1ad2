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
CROSS JOIN (
    -- One checksum of all that the list rests on, now and at the fit.
    SELECT 1
    FROM (
        SELECT _now, 0 AS _then
        FROM (
            SELECT
                r.user_id AS _user,
.read sql/serving/stages/row_hash.sql
                AS _now
            FROM recsql.rating_rows AS r
        )
        WHERE _user = recsql._user_key(user)
        UNION ALL
        SELECT 0, _then + 1
        FROM (SELECT _u.model AS _model, _u.user_id AS _user, _u.rows_digest AS _then FROM recsql.model_users AS _u)
        WHERE _model = model::VARCHAR AND _user = recsql._user_key(user)
        UNION ALL
        SELECT 1, _then
        FROM (
            SELECT
                _m.model AS _model,
                _m.stored AS _stored,
                coalesce(_m.catalogue_digest, 0) + CASE
                    WHEN _m.fitted_alpha IS NULL THEN 0
                    ELSE hash([_m.fitted_alpha, _m.fitted_beta, _m.fitted_gamma]) >> 32
                END AS _then
            FROM recsql.model_info AS _m
        )
        WHERE _model = model::VARCHAR AND _stored >= n::BIGINT AND recsql._file_stamp() = '@file_stamp'
.if rated
        UNION ALL
        SELECT hash([_alpha, _beta, _gamma]) >> 32, 0
        FROM recsql.thresholds AS _t (_model, _alpha, _beta, _gamma)
        WHERE _model = model::VARCHAR
.end
.if catalogue
        UNION ALL
        SELECT hash(_c.item_id) >> 32, 0 FROM recsql.items AS _c
.end
    )
    HAVING sum(_now) = sum(_then)
)
LEFT JOIN recsql.item_titles AS _t ON _l._item = _t.item_id
ORDER BY _l._rank ASC;

COMMENT ON MACRO TABLE recsql.stored_list IS 'The stored list of one user, or no rows if it is out of date. Example: FROM recsql.stored_list(42, n := 5)';
