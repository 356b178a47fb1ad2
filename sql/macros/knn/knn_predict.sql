-- k-NN predictions from any table of ratings, with no fitted model, equal to a fit's.
--   ratings     a table with user_id, item_id, rating; the repeats of a pair count as their mean
--   pairs       a table with user_id, item_id
--   side        'item' votes among the user's other items, 'user' among the item's other raters
--   form        'strong': with b from the bias model, e = rating − b, and s the cosine of e,
--                   b + Σ w·e / (Σ w + 0.4), where w = s · common / (common + 100), if positive
--               'paper': Σ s·r / Σ s, with s the Pearson of the ratings, negative or not.
--                   With fewer than two votes it gives b
--   neighbours  how many each item or user keeps: by default 100, or all in the paper's form
-- Columns: those of pairs, in their order, then predicted_rating (within the scale) and votes.
CREATE OR REPLACE MACRO recsql.knn_predict(
    ratings, pairs, side := 'item', form := 'strong', neighbours := NULL
) AS TABLE
WITH
_knn_arguments AS (
    SELECT side = 'item' AS _by_item, form = 'paper' AS _paper, neighbours::BIGINT AS _neighbours
    WHERE CASE
        WHEN (side IN ('item', 'user')) IS NOT TRUE THEN error('side must be item or user')
        WHEN (form IN ('strong', 'paper')) IS NOT TRUE THEN error('form must be strong or paper')
        WHEN neighbours < 1 THEN error('neighbours must be 1 or more')
        ELSE true
    END
),

_knn_ratings AS (
    SELECT _r.user_id, _r.item_id, round(avg(_r.rating::DOUBLE), 10) AS rating
    FROM query_table(ratings) AS _r
    WHERE _r.user_id IS NOT NULL AND _r.item_id IS NOT NULL AND isfinite(_r.rating::DOUBLE)
    GROUP BY _r.user_id, _r.item_id
),

-- As numbers, users and items have one type, so that either can take the other's place.
_knn_numbered AS MATERIALIZED (
    SELECT
        _r.*,
        dense_rank() OVER (ORDER BY _r.user_id ASC) AS user_no,
        dense_rank() OVER (ORDER BY _r.item_id ASC) AS item_no
    FROM _knn_ratings AS _r
),

_knn_rated AS MATERIALIZED (FROM recsql._baseline('_knn_numbered')),

_knn_cells AS MATERIALIZED (
    SELECT
        CASE WHEN _a._by_item THEN _r.item_no ELSE _r.user_no END AS id,
        CASE WHEN _a._by_item THEN _r.user_no ELSE _r.item_no END AS other,
        CASE WHEN _a._paper THEN _r.rating ELSE _r.residual END AS rating
    FROM _knn_rated AS _r, _knn_arguments AS _a
),

_knn_paper_cells AS (SELECT _c.* FROM _knn_cells AS _c, _knn_arguments AS _a WHERE _a._paper),

_knn_strong_cells AS (SELECT _c.* FROM _knn_cells AS _c, _knn_arguments AS _a WHERE NOT _a._paper),

_knn_weights AS (
    SELECT unnest([_p.a, _p.b]) AS id, unnest([_p.b, _p.a]) AS neighbour, round(_p.weight, 9) AS weight
    FROM (
        SELECT _p.a, _p.b, _p.pcc AS weight
        FROM recsql._pcc('_knn_paper_cells', 2) AS _p
        WHERE _p.pcc IS NOT NULL
        UNION ALL
        SELECT _p.a, _p.b, _p.pcc * _p.common / (_p.common + 100)
        FROM recsql._pcc('_knn_strong_cells', 2, centred := false) AS _p
        WHERE _p.pcc > 0
    ) AS _p
),

_knn_nearest AS (
    SELECT _w.*
    FROM _knn_weights AS _w, _knn_arguments AS _a
    QUALIFY row_number() OVER (PARTITION BY _w.id ORDER BY _w.weight DESC, _w.neighbour ASC)
        <= coalesce(_a._neighbours, CASE WHEN _a._paper THEN 1e18::BIGINT ELSE 100 END)
),

_knn_rows AS (SELECT _p AS pair, row_number() OVER () AS place FROM query_table(pairs) AS _p),

_knn_asked AS MATERIALIZED (
    SELECT
        _p.*,
        CASE WHEN _a._by_item THEN _i.item_no ELSE _u.user_no END AS id,
        CASE WHEN _a._by_item THEN _u.user_no ELSE _i.item_no END AS other,
        coalesce(_u.user_bias, 0) + coalesce(_i.item_bias, 0) AS biases
    FROM _knn_rows AS _p
    CROSS JOIN _knn_arguments AS _a
    LEFT JOIN (SELECT DISTINCT _r.user_id, _r.user_no, _r.user_bias FROM _knn_rated AS _r) AS _u
        ON _p.pair.user_id = _u.user_id
    LEFT JOIN (SELECT DISTINCT _r.item_id, _r.item_no, _r.item_bias FROM _knn_rated AS _r) AS _i
        ON _p.pair.item_id = _i.item_id
),

-- The outer join fixes the order: starting from the neighbours would make many times the rows.
_knn_votes AS (
    SELECT
        _p.place,
        sum(_n.weight * _c.rating) AS total,
        sum(_n.weight) AS weight,
        count(_n.weight) AS votes
    FROM _knn_asked AS _p
    JOIN _knn_cells AS _c ON _p.other = _c.other
    LEFT JOIN _knn_nearest AS _n ON _p.id = _n.id AND _c.id = _n.neighbour
    GROUP BY _p.place
),

_knn_scale AS (
    SELECT min(_r.rating) AS low, max(_r.rating) AS high, min(_r.mean) AS mean FROM _knn_rated AS _r
)

SELECT
    unnest(_p.pair),
    round(least(_s.high, greatest(_s.low, CASE
        WHEN NOT _a._paper THEN _s.mean + _p.biases + coalesce(_v.total / (_v.weight + 0.4), 0)
        WHEN _v.votes >= 2 AND abs(_v.weight) > 1e-9 THEN _v.total / _v.weight
        ELSE _s.mean + _p.biases
    END)), 10) AS predicted_rating,
    coalesce(_v.votes, 0) AS votes
FROM _knn_asked AS _p
CROSS JOIN _knn_arguments AS _a
CROSS JOIN _knn_scale AS _s
LEFT JOIN _knn_votes AS _v ON _p.place = _v.place
ORDER BY _p.place ASC;

COMMENT ON MACRO TABLE recsql.knn_predict IS 'Every row of a table of user_id and item_id, with an item-based or user-based prediction from any table of ratings. It needs no fit. Example: WITH pairs AS (SELECT 42 AS user_id, 1 AS item_id) FROM recsql.knn_predict(''recsql.ratings'', ''pairs'')';
