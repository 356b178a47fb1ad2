-- A whole number that would be written back exactly: not 007, +7 or 7.0.
SELECT CASE WHEN TRY_CAST(@cell AS BIGINT)::VARCHAR = @cell THEN TRY_CAST(@cell AS BIGINT) END;
