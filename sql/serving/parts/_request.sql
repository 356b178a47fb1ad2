-- One row: a model's constants beside a call's checked arguments.
--
-- DuckDB resolves a macro's tables in the caller's database, not in the macro's. So each public
-- macro carries the stamp of the file that it was written to, and a mismatch is an error.
CREATE OR REPLACE MACRO recsql._request(
    model, stamp, n := 1, include_rated := false, order_by := 'relevance',
    alpha := NULL, beta := NULL, gamma := NULL
) AS TABLE
WITH
_request_arguments AS (
    SELECT
        model::VARCHAR AS _model,
        n::BIGINT AS _n,
        include_rated::BOOLEAN AS _include_rated,
        order_by::VARCHAR AS _order_by,
        alpha::DOUBLE AS _alpha,
        beta::DOUBLE AS _beta,
        gamma::DOUBLE AS _gamma
)

SELECT
    -- Every column here is planned once for each use of the request.
    _m.* EXCLUDE (
        clustering, clusters, options, fitted_at, ratings, fingerprint, low, candidates,
        ranker_settings, stored, fitted_alpha, fitted_beta, fitted_gamma
    ),
    CASE
        WHEN _a._order_by = 'rating' THEN 1000000000000
        ELSE least(greatest(_m.candidates, _a._n), 1000000000000)
    END AS shortlist_length,
    _a._n AS list_length,
    _a._include_rated AS keeps_rated,
    _a._order_by = 'rating' AS by_rating,
    coalesce(_a._alpha, _t.alpha) AS gate_alpha,
    coalesce(_a._beta, _t.beta) AS gate_beta,
    coalesce(_a._gamma, _t.gamma) AS gate_gamma
FROM _request_arguments AS _a
CROSS JOIN recsql.meta AS _file
LEFT JOIN recsql.model_info AS _m ON _a._model = _m.model
LEFT JOIN recsql.thresholds AS _t ON _a._model = _t.model
WHERE CASE
    WHEN _file.file_stamp <> stamp
        THEN error('this macro belongs to another database: USE that database first')
    WHEN _m.model IS NULL
        THEN error(format('no model is named "{}": fit it, or see recsql.models', coalesce(_a._model, '')))
    WHEN (_a._n >= 1) IS NOT TRUE THEN error('n must be 1 or more')
    WHEN _a._order_by NOT IN ('relevance', 'rating')
        THEN error('order_by must be relevance or rating')
    WHEN _a._order_by = 'rating' AND _m.predictor IS NULL
        THEN error('this model has no ratings to order by')
    ELSE true
END;
