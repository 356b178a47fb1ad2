-- Lists from shortlists: what passes the gate comes first, then by score, then by id. A model
-- with a `page` lets the gate reorder only within each run of that many items by score.
-- Columns: those of _judged, and rank.
CREATE OR REPLACE MACRO recsql._ranked(request, estimates) AS TABLE
WITH
_ranked_pages AS (
    SELECT
        _j.*,
        (row_number() OVER (PARTITION BY _j.asker ORDER BY _j.score DESC, _j.item_no) - 1) // _j.page
            AS page_no
    FROM recsql._judged(request, estimates) AS _j
)

SELECT _p.*, (row_number() OVER _best_first)::INTEGER AS rank
FROM _ranked_pages AS _p
WINDOW _best_first AS (
    PARTITION BY _p.asker ORDER BY _p.page_no, _p.passes DESC, _p.score DESC, _p.item_no
)
QUALIFY row_number() OVER _best_first <= _p.list_length;
