-- A date that starts with its year. One with an offset becomes UTC.
SELECT CASE
    WHEN strlen(@cell) IN (10, 19) AND instr(@cell, '-') = 5
        OR regexp_full_match(@cell, '\d{4}[-/]\d\d?[-/]\d\d?([ T][\d:.]+Z?)?')
        THEN TRY_CAST(@cell AS TIMESTAMP)
    WHEN regexp_matches(@cell, '^\d{4}[-/]\d\d?[-/]\d\d?[ T]')
        THEN make_timestamp(epoch_us(
            TRY_CAST(replace(replace(@cell, ' +', '+'), ' -', '-') AS TIMESTAMPTZ)
        ))
END;
