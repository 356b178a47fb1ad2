-- Text with NULL for the `missing` markers, and one spelling of accents and spaces.
SELECT CASE
    WHEN NOT list_contains(@missing, @cell) THEN replace(nfc_normalize(@cell), chr(160), ' ')
END;
