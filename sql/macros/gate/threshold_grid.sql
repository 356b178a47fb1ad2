-- The gate's confusion counts for every alpha >= beta and gamma, from one pass over the pairs.
--   scored      a table with predicted_rating, cluster_average, rating
--   liked_from  a rating from here up is a positive
--   low, high, step  the thresholds to try; at most 201 of them
-- Columns: alpha, beta, gamma, tp, fp, fn, tn, precision, recall, f1.
--
-- One GROUP BY counts the pairs in each (prediction bin, average bin). With S(p, a) the count at
-- or above both bins, a cell recommends S(alpha, any) + S(beta, gamma) − S(alpha, gamma).
CREATE OR REPLACE MACRO recsql._bin_edge(low, step, bin, like_value) AS
-- In the compared value's own precision, so that a FLOAT 3.3 reaches the threshold 3.3.
cast_to_type(round(low + bin * step, 10), like_value / 1);

-- The last bin whose edge the value reaches, or -1. Division only finds the nearest edge: the
-- comparison that settles the bin is the gate's own.
CREATE OR REPLACE MACRO recsql._grid_bin(value, nearest, low, step) AS
coalesce(nearest - (value < recsql._bin_edge(low, step, nearest, value))::INTEGER, -1);

CREATE OR REPLACE MACRO recsql.threshold_grid(
    scored, liked_from := 4, low := 1, high := 5, step := 0.1
) AS TABLE
WITH
_grid_arguments AS (
    SELECT
        liked_from::DOUBLE AS _liked_from,
        low::DOUBLE AS _low,
        step::DOUBLE AS _step,
        CASE
            WHEN (step > 0 AND high >= low) IS NOT TRUE
                THEN error('threshold_grid needs step > 0 and high >= low')
            WHEN (high - low) / step > 200.5
                THEN error('threshold_grid tries at most 201 thresholds: use a larger step')
            ELSE floor((high - low) / step + 1e-9)::INTEGER
        END AS _last
),

_grid_pairs AS NOT MATERIALIZED (
    SELECT
        nullif(_s.predicted_rating / 1, 'nan'::FLOAT) AS predicted,
        nullif(_s.cluster_average / 1, 'nan'::FLOAT) AS average,
        _s.rating / 1 AS rating
    FROM query_table(scored) AS _s
    WHERE _s.rating IS NOT NULL
),

_grid_nearest AS (
    SELECT
        _s.*,
        _a.*,
        least(greatest((_s.predicted - _a._low) / _a._step, 0), _a._last)::INTEGER AS p,
        least(greatest((_s.average - _a._low) / _a._step, 0), _a._last)::INTEGER AS a
    FROM _grid_pairs AS _s, _grid_arguments AS _a
),

_grid_counts AS (
    SELECT
        recsql._grid_bin(_n.predicted, _n.p, _n._low, _n._step) AS p,
        recsql._grid_bin(_n.average, _n.a, _n._low, _n._step) AS a,
        count(*) FILTER (_n.rating >= cast_to_type(_n._liked_from, _n.rating)) AS liked,
        count(*) AS pairs
    FROM _grid_nearest AS _n
    GROUP BY 1, 2
),

_grid_bins AS (
    SELECT
        _b.bin,
        recsql._bin_edge(_b._low, _b._step, _b.bin, _t.predicted) AS predicted_edge,
        recsql._bin_edge(_b._low, _b._step, _b.bin, _t.average) AS average_edge
    FROM (SELECT _a.*, unnest(range(-1, _a._last + 1)) AS bin FROM _grid_arguments AS _a) AS _b
    LEFT JOIN (FROM _grid_pairs LIMIT 0) AS _t ON true  -- for its column types alone
),

_grid_rows AS (
    SELECT
        _p.bin AS p,
        _a.bin AS a,
        _p.predicted_edge,
        _a.average_edge,
        sum(coalesce(_c.liked, 0)) OVER _upward AS liked,
        sum(coalesce(_c.pairs, 0)) OVER _upward AS pairs
    FROM _grid_bins AS _p
    CROSS JOIN _grid_bins AS _a
    LEFT JOIN _grid_counts AS _c ON _p.bin = _c.p AND _a.bin = _c.a
    WINDOW _upward AS (PARTITION BY _p.bin ORDER BY _a.bin DESC)
),

_grid_sums AS (
    SELECT
        _r.* REPLACE (
            (sum(_r.liked) OVER _upward)::BIGINT AS liked,
            (sum(_r.pairs) OVER _upward)::BIGINT AS pairs
        )
    FROM _grid_rows AS _r
    WINDOW _upward AS (PARTITION BY _r.a ORDER BY _r.p DESC)
),

_grid_cells AS (
    SELECT
        _high.predicted_edge AS alpha,
        _low.predicted_edge AS beta,
        _low.average_edge AS gamma,
        _any.liked + _low.liked - _high.liked AS tp,
        _any.pairs + _low.pairs - _high.pairs AS recommended,
        _all.liked,
        _all.pairs
    FROM _grid_sums AS _high
    JOIN _grid_sums AS _low ON _high.a = _low.a AND _high.p >= _low.p
    JOIN _grid_sums AS _any ON _high.p = _any.p AND _any.a = -1
    JOIN _grid_sums AS _all ON _all.p = -1 AND _all.a = -1
    WHERE _low.p >= 0 AND _low.a >= 0
)

SELECT
    _c.alpha,
    _c.beta,
    _c.gamma,
    _c.tp,
    _c.recommended - _c.tp AS fp,
    _c.liked - _c.tp AS fn,
    _c.pairs - _c.recommended - _c.liked + _c.tp AS tn,
    _c.tp / nullif(_c.recommended, 0) AS "precision",
    _c.tp / nullif(_c.liked, 0) AS recall,
    2 * _c.tp / nullif(_c.recommended + _c.liked, 0) AS f1
FROM _grid_cells AS _c;

COMMENT ON MACRO TABLE recsql.threshold_grid IS 'Confusion counts, precision, recall and F1 for every alpha, beta and gamma. Example: WITH scored AS (FROM recsql.score(''recsql.ratings'')) FROM recsql.threshold_grid(''scored'', liked_from := 4)';
