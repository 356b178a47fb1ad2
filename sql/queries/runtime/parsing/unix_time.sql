-- Time since 1970, in seconds, milliseconds, microseconds or nanoseconds by its size.
SELECT make_timestamp(TRY_CAST(TRY_CAST(@cell AS DOUBLE) * CASE
    WHEN strlen(@cell::VARCHAR) <= 10 THEN 1e6
    WHEN abs(TRY_CAST(@cell AS DOUBLE)) < 1e11 THEN 1e6
    WHEN abs(TRY_CAST(@cell AS DOUBLE)) < 1e14 THEN 1e3
    WHEN abs(TRY_CAST(@cell AS DOUBLE)) < 1e17 THEN 1
    ELSE 1e-3
END AS BIGINT));
