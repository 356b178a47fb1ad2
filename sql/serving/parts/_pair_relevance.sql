-- _relevance for just these pairs: asker, item_no, with no pair twice. Items must be in `allowed`.
CREATE OR REPLACE MACRO recsql._pair_relevance(model, request, history, activity, allowed, pairs) AS TABLE
WITH
_pair_links AS (
    SELECT _l.*
    FROM recsql._of('model_links', model) AS _l
    JOIN (SELECT DISTINCT _p.item_no FROM query_table(pairs) AS _p) AS _p ON _l.linked_no = _p.item_no
),

_pair_reached AS (
    SELECT _c.*
    FROM recsql._reached('_pair_links', history, activity, pairs, allowed) AS _c
    JOIN query_table(pairs) AS _p ON _c.asker = _p.asker AND _c.item_no = _p.item_no
)

FROM recsql._relevance(model, request, '_pair_reached');
