-- What sold most in the last stretch of the fitted log, guests' orders included.
--   order_by  'score', or 'growth' for what is rising. The filters and rules are recommend's.
-- Columns: rank, item_id, score (sales, each counting less with age), growth, title.
CREATE OR REPLACE MACRO recsql.trending(
    n := 10, model := 'default', order_by := 'score', allow := NULL, deny := NULL, among := NULL,
    groups := NULL, max_per_group := NULL, boost := NULL
) AS TABLE
WITH
_request AS (FROM recsql._request(model, '@file_stamp', n)),
_asked AS (SELECT concat(order_by) AS _order),
_allowed AS (FROM recsql._allowed(model, allow, deny, among)),
_sales AS (FROM @_item_sales),

_scored AS (
    SELECT _s.item_no, _s.sales, _s.pace, CASE _a._order WHEN 'growth' THEN _s.pace ELSE _s.sales END AS worth
    FROM _sales AS _s, _asked AS _a
),

_best AS (FROM recsql._best_items('_request', '_scored', '_allowed', groups, max_per_group, boost))

SELECT _b.rank, _b.item_id, _b.sales * _b.boost AS score, _b.pace - 1 AS growth, _b.title
FROM _best AS _b
UNION ALL
SELECT NULL, NULL, NULL, NULL, NULL
FROM _request AS _m, _asked AS _a
WHERE CASE
    WHEN _a._order NOT IN ('score', 'growth') THEN error('order_by must be score or growth')
    WHEN NOT _m.has_network
        THEN error('trending needs a newer fit: fit the model "' || _m.model || '" again')
    WHEN _a._order = 'growth' AND _m.clock IS DISTINCT FROM 'time'
        THEN error('growth needs dates, and the events of this model have none')
    ELSE false
END
ORDER BY rank ASC NULLS LAST;

COMMENT ON MACRO TABLE recsql.trending IS 'What sells now, or with order_by := ''growth'' what is rising. Example: FROM recsql.trending(n := 5)';
