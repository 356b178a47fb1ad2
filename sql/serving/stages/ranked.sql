-- _judged → _ranked: what passes the gate comes first, then by score, then by id. A model with a
-- `page` lets the gate reorder only within each run of that many items by score.
_ranked AS (
    SELECT
        _j.* EXCLUDE (passes, listable, page),
        (row_number() OVER (
            PARTITION BY _j.asker
.if pages
            ORDER BY _j.page_no ASC, _j.passes DESC, _j.score DESC, _j.item_no ASC
        ))::INTEGER AS rank
    FROM (
        SELECT
            _j.*,
            (row_number() OVER (PARTITION BY _j.asker ORDER BY _j.score DESC, _j.item_no ASC) - 1) // _j.page AS page_no
        FROM _judged AS _j
    ) AS _j
.else
            ORDER BY _j.passes DESC, _j.score DESC, _j.item_no ASC
        ))::INTEGER AS rank
    FROM _judged AS _j
.end
    WHERE _j.listable
)
