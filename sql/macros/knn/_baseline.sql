-- Each rating, with what the bias model of predictor="bias" leaves unexplained.
--   cells  a table with user_no, item_no, rating, one row per pair
-- Columns: those of cells, then mean, item_bias, user_bias, residual.
--
-- Odd steps solve the items' biases and even steps the users'. A bias is its mean residual times
-- ratings / (ratings + shrinkage), and a side's shrinkage is the noise over its biases' variance.
CREATE OR REPLACE MACRO recsql._baseline(cells) AS TABLE
WITH RECURSIVE
_baseline_steps AS (
    SELECT
        0 AS step, _c.user_no AS id, count(*) AS ratings, 0::DOUBLE AS bias, 0::DOUBLE AS mean,
        5::DOUBLE AS shrinkage, 5::DOUBLE AS next_shrinkage
    FROM query_table(cells) AS _c
    GROUP BY _c.user_no
    UNION ALL
    (
        WITH
        _last AS (
            SELECT _b.*, sum(_b.ratings / (_b.ratings + _b.shrinkage)) OVER () AS freedom
            FROM _baseline_steps AS _b
            WHERE _b.step < 16
        ),

        _totals AS (
            SELECT
                CASE _b.step % 2 WHEN 0 THEN _c.item_no ELSE _c.user_no END AS id,
                any_value(_b) AS other,
                count(*) AS ratings,
                sum(_c.rating - _b.mean - _b.bias) AS total,
                sum((_c.rating - _b.mean - _b.bias) ** 2) AS squares,
                count(*) / (count(*) + any_value(_b.next_shrinkage)) AS trust
            FROM (
                SELECT _c.*, unnest([0, 1]) AS turn, unnest([_c.user_no, _c.item_no]) AS known
                FROM query_table(cells) AS _c
            ) AS _c
            JOIN _last AS _b ON _c.turn = _b.step % 2 AND _c.known = _b.id
            GROUP BY 1
        ),

        _centred AS (
            SELECT
                _t.*,
                sum(_t.trust * _t.total / _t.ratings) OVER () / sum(_t.trust) OVER () AS shift,
                _t.trust * (_t.total / _t.ratings - shift) AS bias,
                bias + shift AS moved
            FROM _totals AS _t
        ),

        _judged AS (
            SELECT
                _t.*,
                sum(_t.squares - _t.moved * (2 * _t.total - _t.ratings * _t.moved)) OVER ()
                / greatest(1, sum(_t.ratings - _t.trust) OVER () - _t.other.freedom) AS noise,
                sum(_t.trust) OVER () AS freedom,
                sum(_t.bias * _t.bias) OVER () AS spread
            FROM _centred AS _t
        )

        SELECT
            _t.other.step + 1, _t.id, _t.ratings, _t.bias, _t.other.mean + _t.shift,
            CASE
                WHEN _t.noise > 0 THEN least(1000, greatest(
                    0.5, _t.noise * (_t.freedom + 2) / (_t.spread + 2 * _t.noise / 5)
                ))
                ELSE _t.other.next_shrinkage
            END,
            _t.other.shrinkage
        FROM _judged AS _t
    )
)

SELECT
    _c.*,
    _u.mean,
    _i.bias AS item_bias,
    _u.bias AS user_bias,
    -- Rounded, so that the order of a parallel sum does not pass for variance.
    round(_c.rating - _u.mean - _i.bias - _u.bias, 10) AS residual
FROM query_table(cells) AS _c
JOIN _baseline_steps AS _i ON _i.step = 15 AND _c.item_no = _i.id
JOIN _baseline_steps AS _u ON _u.step = 16 AND _c.user_no = _u.id;
