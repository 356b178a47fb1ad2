-- What each rated item adds to the relevance of each item that it links to.
-- Columns: asker, rated_no, rating, item_no, contribution.
CREATE OR REPLACE MACRO recsql._contributions(model, request, history) AS TABLE
WITH
_contribution_links AS (FROM recsql._of('model_links', model)),

_contribution_sources AS (
    SELECT _h.*, coalesce(_h.rating >= _m.liked_from::FLOAT, true) AS liked
    FROM query_table(history) AS _h, query_table(request) AS _m
)

SELECT
    _h.asker,
    _h.item_no AS rated_no,
    _h.rating,
    _l.linked_no AS item_no,
    _l.weight::DOUBLE + CASE WHEN _h.liked THEN _l.liked_weight ELSE 0 END AS contribution
FROM _contribution_sources AS _h
JOIN _contribution_links AS _l ON _h.item_no = _l.item_no;
