-- The best cell of a threshold grid. A floor that no cell reaches is an error.
--   grid             a table from threshold_grid
--   objective        'f1', 'recall' or 'precision'. By default recall under a precision floor,
--                    precision under a recall floor, and otherwise F1
--   min_precision, min_recall  the floors
--   standard_errors  hold a floor by this margin (a Wilson bound), so that it lasts on new pairs
-- Columns: those of the grid. Among equals, the narrowest incentive wins.
CREATE OR REPLACE MACRO recsql._wilson_bound(hits, trials, z) AS
(hits + z * z / 2 - z * sqrt(hits * (1 - hits / nullif(trials, 0)) + z * z / 4)) / (trials + z * z);

CREATE OR REPLACE MACRO recsql._objective(objective, min_precision, min_recall) AS
CASE
    WHEN objective IN ('f1', 'recall', 'precision') THEN objective::VARCHAR
    WHEN objective IS NOT NULL THEN error('objective must be f1, recall or precision')
    WHEN min_precision IS NOT NULL AND min_recall IS NULL THEN 'recall'
    WHEN min_recall IS NOT NULL AND min_precision IS NULL THEN 'precision'
    ELSE 'f1'
END;

CREATE OR REPLACE MACRO recsql.best_thresholds(
    grid, objective := NULL, min_precision := NULL, min_recall := NULL, standard_errors := 0
) AS TABLE
WITH
_best_arguments AS (
    SELECT
        recsql._objective(objective, min_precision, min_recall) AS _objective,
        min_precision::DOUBLE AS _min_precision,
        min_recall::DOUBLE AS _min_recall,
        standard_errors::DOUBLE AS _z
),

_best_bounds AS (
    SELECT
        _g AS cell,
        _a.*,
        coalesce(recsql._wilson_bound(_g.tp, _g.tp + _g.fp, _a._z), 0) AS sure_precision,
        coalesce(recsql._wilson_bound(_g.tp, _g.tp + _g.fn, _a._z), 0) AS sure_recall
    FROM query_table(grid) AS _g, _best_arguments AS _a
),

_best_judged AS (
    SELECT
        _b.*,
        _b.sure_recall >= coalesce(_b._min_recall, -1) AS has_recall,
        _b.sure_precision >= coalesce(_b._min_precision, -1) AS has_precision
    FROM _best_bounds AS _b
),

_best_choice AS (
    SELECT
        CASE
            WHEN count(*) = 0 THEN error('the grid has no cells')
            WHEN NOT bool_or(_j.has_recall) THEN error(format(
                'no thresholds reach recall {}: the best reachable is {:.4f}',
                any_value(_j._min_recall), floor(max(_j.sure_recall) * 1e4) / 1e4
            ))
            WHEN NOT bool_or(_j.has_recall AND _j.has_precision) THEN error(format(
                'no thresholds reach precision {}: the best reachable is {:.4f}',
                any_value(_j._min_precision),
                floor(max(_j.sure_precision) FILTER (_j.has_recall) * 1e4) / 1e4
            ))
            ELSE [arg_max(_j.cell, [
                coalesce(CASE _j._objective
                    WHEN 'recall' THEN _j.cell.recall
                    WHEN 'precision' THEN _j.cell."precision"
                    ELSE _j.cell.f1
                END, -1),
                coalesce(_j.cell.f1, -1), _j.cell.beta - _j.cell.alpha, -_j.cell.alpha, -_j.cell.gamma
            ]) FILTER (_j.has_recall AND _j.has_precision)]
        END AS cells
    FROM _best_judged AS _j
)

-- Unnesting a list makes the checks run even when the caller only counts the rows.
SELECT unnest(_c.cells, recursive := true) FROM _best_choice AS _c;

COMMENT ON MACRO TABLE recsql.best_thresholds IS 'The best cell of a grid: by F1, by recall under min_precision, or by precision under min_recall. Example: FROM recsql.best_thresholds(''recsql.grid'', min_precision := 0.7)';
