-- Whether some ids differ only in case, a final full stop or ".0", the width of digits, or how
-- accents are stored. No row if none do; otherwise one such pair, and the number of such groups.
WITH groups AS (
    SELECT min(id) AS one, max(id) AS other
    FROM (SELECT DISTINCT @id AS id FROM @source)
    GROUP BY regexp_replace(lower(nfc_normalize(translate(id, '０１２３４５６７８９', '0123456789'))), '\.0?$', '')
    HAVING count(*) > 1
)

SELECT one, other, count(*) OVER () FROM groups ORDER BY one LIMIT 1;
