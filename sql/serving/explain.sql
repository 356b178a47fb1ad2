-- Why an item is, or is not, recommended to a user. There is a row for each of the user's n
-- items that link to it most strongly, or a single row if none does.
-- Columns: user_id, item_id, title, predicted_rating, recommended, basis, cluster, cluster_average,
--   threshold (the one met: 'alpha', 'beta and gamma' or 'none'), alpha, beta, gamma,
--   rank, because_item_id, because_title, because_rating, contribution, because_link (the kind of
--   link that adds most), signals (what raises the item in the learned order, strongest first).
CREATE OR REPLACE MACRO recsql.explain(user, item, n := 5, model := 'default') AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n)),
_known AS (FROM @model_items),
_pair AS (SELECT _a._user AS user_id, _a._item AS item_id FROM (SELECT user AS _user, item AS _item) AS _a),
_estimate AS (FROM recsql._scored(model, '_pair')),
_askers AS (FROM recsql._askers('_pair')),
.read sql/serving/stages/moments.sql
.read sql/serving/stages/history.sql
_items AS (FROM recsql._allowed(model, [item], NULL, NULL)),
_wanted AS (SELECT _a.asker, _i.item_no FROM _askers AS _a, _items AS _i),
.read sql/serving/stages/pair_relevance.sql

-- A signal's gain is how far the network's logit falls when its features, first to last, are 0.
_gains AS (
    SELECT
        _s._signal,
        CASE
            WHEN _r.is_new OR NOT _m.has_network
                THEN CASE WHEN _s._last <= 16 THEN list_sum(_r.features[_s._first:_s._last]) END
            ELSE recsql._logit(_r.features, _n.hidden, _n.output) - recsql._logit(
                list_transform(
                    _r.features, lambda _x, _k: CASE WHEN _k BETWEEN _s._first AND _s._last THEN 0 ELSE _x END
                ),
                _n.hidden, _n.output
            )
        END AS _gain
    FROM _relevance AS _r, _request AS _m, _network AS _n, (
        VALUES
        ('same people', 1, 3), ('comes next', 4, 6), ('comes before', 7, 9), ('same order', 10, 12),
        ('alike', 13, 15), ('liked by the same people', 16, 16), ('own history', 17, 25),
        ('viewed or in the cart', 26, 27), ('sells now', 33, 36), ('well liked', 37, 37)
    ) AS _s (_signal, _first, _last)
    UNION ALL
    SELECT 'predicted rating', _m.chance_power * _m.chance_slope * (_e.predicted_rating - _m.liked_from) / 2
    FROM _estimate AS _e, _request AS _m
    UNION ALL
    SELECT 'cluster average', _m.cluster_weight * (_e.cluster_average - _e.predicted_rating)
    FROM _estimate AS _e, _request AS _m
),

_signals AS (
    SELECT string_agg(_g._signal, ', ' ORDER BY _g._gain DESC NULLS LAST, _g._signal ASC NULLS LAST) AS signals
    FROM _gains AS _g
    WHERE _g._gain > 0.02
),

_contributions AS (
    SELECT
        _h.item_no,
        _h.rating,
        _l.channel,
        (_l.weight * _h.slow + _l.liked_weight * _h.liked) * _u.per_slow
.if ordered
        + _l.weight * (_h.fast * _u.per_fast + _h.last * _u.per_last)
.end
        AS share
    FROM _history AS _h
    JOIN _links AS _l ON _h.item_no = _l.item_no
    CROSS JOIN _activity AS _u
),

_because AS (
    SELECT
        (row_number() OVER _best_first)::INTEGER AS rank,
        _rated.item_id AS because_item_id,
        _t.title AS because_title,
        _c.rating::VARCHAR::DOUBLE AS because_rating,
        _c.contribution,
        ['same people', 'comes next', 'comes before', 'same order', 'alike'][_c.channel + 1] AS because_link
    FROM (
        SELECT
            _c.item_no,
            _c.rating,
            round(sum(_c.share), 12) AS contribution,
            arg_max(_c.channel, (_c.share, _c.channel)) AS channel
        FROM _contributions AS _c
        GROUP BY _c.item_no, _c.rating
    ) AS _c
    JOIN _known AS _rated ON _c.item_no = _rated.item_no
    LEFT JOIN recsql.item_titles AS _t ON _rated.item_id = _t.item_id
    CROSS JOIN _request AS _m
    WHERE _c.contribution > 0
    WINDOW _best_first AS (ORDER BY _c.contribution DESC NULLS LAST, _c.item_no ASC NULLS LAST)
    QUALIFY row_number() OVER _best_first <= _m.list_length
)

SELECT
    _e.user_id,
    _e.item_id,
    _t.title,
    _e.predicted_rating,
    _e.recommended,
    _e.basis,
    _e.cluster,
    _e.cluster_average,
    CASE
        WHEN _e.predicted_rating >= _m.gate_alpha THEN 'alpha'
        WHEN _e.recommended THEN 'beta and gamma'
        ELSE 'none'
    END AS threshold,
    _m.gate_alpha AS alpha,
    _m.gate_beta AS beta,
    _m.gate_gamma AS gamma,
    _b.*,
    _s.signals
FROM _estimate AS _e
CROSS JOIN _request AS _m
CROSS JOIN _signals AS _s
LEFT JOIN recsql.item_titles AS _t ON _e.item_id = _t.item_id
LEFT JOIN _because AS _b ON true
ORDER BY _b.rank ASC NULLS LAST;

COMMENT ON MACRO TABLE recsql.explain IS 'Why an item is recommended to a user: the signals that raise it, the items of the user that link to it, and the threshold met. Example: FROM recsql.explain(42, 1)';
