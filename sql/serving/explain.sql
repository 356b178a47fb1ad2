-- Why an item is, or is not, recommended to a user. There is a row for each of the n rated items
-- that add most to its relevance, or a single row if none does.
-- Columns: user_id, item_id, title, predicted_rating, recommended, basis, cluster, cluster_average,
--   threshold (the one met: 'alpha', 'beta and gamma' or 'none'), alpha, beta, gamma,
--   rank, because_item_id, because_title, because_rating, contribution.
CREATE OR REPLACE MACRO recsql.explain(user, item, n := 5, model := 'default') AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n)),
_items AS (FROM recsql._of('model_items', model)),
_pair AS (SELECT _a._user AS user_id, _a._item AS item_id FROM (SELECT user AS _user, item AS _item) AS _a),
_estimate AS (FROM recsql._scored(model, '_request', '_pair')),
_askers AS (FROM recsql._askers('_pair')),
_history AS (FROM recsql._history(model, '_askers')),

_because AS (
    SELECT
        (row_number() OVER _best_first)::INTEGER AS rank,
        _rated.item_id AS because_item_id,
        _t.title AS because_title,
        _c.rating::VARCHAR::DOUBLE AS because_rating,
        _c.contribution
    FROM recsql._contributions(model, '_request', '_history') AS _c
    JOIN _items AS _i ON _c.item_no = _i.item_no
    JOIN _estimate AS _e ON _i.item_id = _e.item_id
    JOIN _items AS _rated ON _c.rated_no = _rated.item_no
    LEFT JOIN recsql.item_titles AS _t ON _rated.item_id = _t.item_id
    CROSS JOIN _request AS _m
    WHERE _c.contribution > 0
    WINDOW _best_first AS (ORDER BY _c.contribution DESC, _c.rated_no)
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
    _b.*
FROM _estimate AS _e
CROSS JOIN _request AS _m
LEFT JOIN recsql.item_titles AS _t ON _e.item_id = _t.item_id
LEFT JOIN _because AS _b ON true
ORDER BY _b.rank;

COMMENT ON MACRO TABLE recsql.explain IS 'Why an item is recommended to a user: the threshold met, the cluster average and the rated items that count most. Example: FROM recsql.explain(42, 1)';
