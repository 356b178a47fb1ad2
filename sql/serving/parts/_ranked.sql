-- Lists from shortlists: what passes the gate comes first, then by score, then by id.
-- Columns: asker, rank, item_no, score, predicted_rating, reason.
CREATE OR REPLACE MACRO recsql._ranked(request, estimates) AS TABLE
SELECT
    _j.asker,
    (row_number() OVER _best_first)::INTEGER AS rank,
    _j.item_no,
    _j.score,
    _j.predicted_rating,
    _j.reason
FROM recsql._judged(request, estimates) AS _j
WINDOW _best_first AS (PARTITION BY _j.asker ORDER BY _j.passes DESC, _j.score DESC, _j.item_no)
QUALIFY row_number() OVER _best_first <= _j.list_length;
