-- A number that matches `pattern`. `marks` are its minus sign, its decimal mark and its group marks.
SELECT CASE
    WHEN regexp_full_match(@cell, @pattern) THEN TRY_CAST(translate(@cell, @marks, '-.') AS DOUBLE)
END;
