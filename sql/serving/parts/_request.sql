-- One row: a model's constants beside a call's checked arguments.
--
-- DuckDB resolves a macro's tables in the caller's database, not in the macro's. So each public
-- macro carries the stamp of the file that it was written to, and a mismatch is an error.
CREATE OR REPLACE MACRO recsql._request(
    model, stamp, n := 1, include_rated := NULL, order_by := 'relevance',
    alpha := NULL, beta := NULL, gamma := NULL
) AS TABLE
SELECT
    -- Every column here is planned once for each use of the request.
    _m.* EXCLUDE (
        clustering, clusters, options, fitted_at, ratings, fingerprint, low, candidates, stored,
        fitted_alpha, fitted_beta, fitted_gamma, include_rated, catalogue_digest, page, hidden, output
    ),
    -- The network stays out: a window would copy it into each of its rows.
    _m.hidden IS NOT NULL AS has_network,
    CASE
        WHEN _a._order_by = 'rating' THEN 1000000000000
        ELSE least(greatest(_m.candidates, _a._n), 1000000000000)
    END AS shortlist_length,
    greatest(shortlist_length, 150) AS pool,
    _a._n AS list_length,
    CASE WHEN _a._order_by <> 'rating' THEN _m.page END AS page,
    coalesce(_a._include_rated, _m.include_rated, false) AS keeps_rated,
    _a._order_by = 'rating' AS by_rating,
    coalesce(_a._alpha, _t.alpha) AS gate_alpha,
    -- Where α equals β there is one threshold, which a call's alpha replaces.
    coalesce(_a._beta, CASE WHEN _t.alpha = _t.beta THEN _a._alpha END, _t.beta) AS gate_beta,
    coalesce(_a._gamma, _t.gamma) AS gate_gamma
FROM (
    SELECT
        concat(model) AS _model,
        n::BIGINT AS _n,
        include_rated::BOOLEAN AS _include_rated,
        order_by::VARCHAR AS _order_by,
        alpha::DOUBLE AS _alpha,
        beta::DOUBLE AS _beta,
        gamma::DOUBLE AS _gamma
) AS _a
LEFT JOIN recsql.model_info AS _m ON _a._model = _m.model
LEFT JOIN recsql.thresholds AS _t ON _a._model = _t.model
WHERE CASE
    WHEN recsql._file_stamp() <> stamp OR NOT
.read sql/serving/parts/names_this_database.sql
        THEN error('this macro belongs to another database: USE that database first')
    WHEN _m.model IS NULL
        THEN error('no model is named "' || _a._model || '": fit it, or see recsql.models')
    WHEN (_a._n >= 1) IS NOT TRUE THEN error('n must be 1 or more')
    WHEN _a._order_by NOT IN ('relevance', 'rating')
        THEN error('order_by must be relevance or rating')
    WHEN _a._order_by = 'rating' AND _m.predictor IS NULL
        THEN error('this model has no ratings to order by')
    ELSE true
END;
