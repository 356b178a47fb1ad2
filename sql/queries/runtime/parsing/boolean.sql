-- True or false, but not 1, t or yes.
SELECT CASE WHEN lower(@cell) IN ('true', 'false') THEN TRY_CAST(@cell AS BOOLEAN) END;
