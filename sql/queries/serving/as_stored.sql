-- The id in @column as the type @type, or NULL where the cast would make 7 of '007' or 7.4.
CASE
    WHEN NOT regexp_matches('@type', 'INT|DECIMAL')
        OR regexp_replace(TRY_CAST(@column AS @type)::VARCHAR, '\.0*$|(\.\d*[1-9])0+$', '\1')
        = regexp_replace(@column::VARCHAR, '\.0*$|(\.\d*[1-9])0+$', '\1')
        THEN TRY_CAST(@column::VARCHAR AS @type)
END
