-- A JSON value as a list of texts. A lone value is a list of one.
SELECT CASE
    WHEN json_type(@cell) = 'ARRAY' THEN json_extract_string(@cell, '$[*]')
    WHEN json_type(@cell) <> 'NULL' THEN [json_extract_string(@cell, '$')]
END;
