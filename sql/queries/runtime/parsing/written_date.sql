-- A date that matches `pattern`, in the first of `formats` that reads it.
SELECT CASE
    WHEN regexp_full_match(@cell::VARCHAR, @pattern) THEN try_strptime(@cell::VARCHAR, @formats)
END;
