-- Lists from the rows of _judged: what passes the gate comes first, then by score, then by id. A
-- model with a `page` lets the gate reorder only within each run of that many items by score.
-- `depth` is how far down the order is wanted, or NULL for a list's length.
-- Columns: those of judged, and rank.
CREATE OR REPLACE MACRO recsql._ranked(judged, depth := NULL) AS TABLE
WITH
-- Without pages this order is the final one. Either way, only its start need be sorted again.
_ranked_pages AS (
    SELECT _j.*, (row_number() OVER _by_score - 1) // _j.page AS page_no
    FROM query_table(judged) AS _j
    WHERE _j.listable
    WINDOW _by_score AS (
        PARTITION BY _j.asker
        ORDER BY (_j.passes OR _j.page IS NOT NULL) DESC NULLS LAST, _j.score DESC NULLS LAST, _j.item_no ASC NULLS LAST
    )
    QUALIFY row_number() OVER _by_score - coalesce(_j.page, 0) <= coalesce(depth, _j.list_length)
)

SELECT _p.*, (row_number() OVER _best_first)::INTEGER AS rank
FROM _ranked_pages AS _p
WINDOW _best_first AS (
    PARTITION BY _p.asker
    ORDER BY _p.page_no ASC NULLS LAST, _p.passes DESC NULLS LAST, _p.score DESC NULLS LAST, _p.item_no ASC NULLS LAST
)
QUALIFY row_number() OVER _best_first <= coalesce(depth, _p.list_length);
