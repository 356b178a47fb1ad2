-- A number that needs no pattern, which spares millions of rows one. 1.234 may be ambiguous.
SELECT CASE WHEN strlen(@cell) < 5 OR @cell NOT LIKE '%.___' THEN TRY_CAST(@cell AS DOUBLE) END;
