-- Lists from shortlists: what passes the gate comes first, then by score, then by id. A model
-- with a `page` lets the gate reorder only within each run of that many items by score.
-- Columns: those of _judged, and rank.
CREATE OR REPLACE MACRO recsql._ranked(request, estimates) AS TABLE
WITH
-- Without pages this order is the final one. Either way, only its start need be sorted again.
_ranked_pages AS (
    SELECT _j.*, (row_number() OVER _by_score - 1) // _j.page AS page_no
    FROM recsql._judged(request, estimates) AS _j
    WINDOW _by_score AS (
        PARTITION BY _j.asker
        ORDER BY (_j.passes OR _j.page IS NOT NULL) DESC, _j.score DESC, _j.item_no
    )
    QUALIFY row_number() OVER _by_score - coalesce(_j.page, 0) <= _j.list_length
)

SELECT _p.*, (row_number() OVER _best_first)::INTEGER AS rank
FROM _ranked_pages AS _p
WINDOW _best_first AS (
    PARTITION BY _p.asker ORDER BY _p.page_no, _p.passes DESC, _p.score DESC, _p.item_no
)
QUALIFY row_number() OVER _best_first <= _p.list_length;
