-- A spreadsheet's day number, from 1970 to 2099.
SELECT CASE
    WHEN TRY_CAST(@cell AS DOUBLE) BETWEEN 25569 AND 73050
        THEN make_timestamp(((TRY_CAST(@cell AS DOUBLE) - 25569) * 86400)::BIGINT * 1000000)
END;
