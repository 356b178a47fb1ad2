-- Whether every id comes back unchanged from the wanted type.
SELECT NOT EXISTS (
    FROM @rows WHERE TRY_CAST(TRY_CAST(@id::@via AS @wanted) AS @via) IS DISTINCT FROM @id::@via
);
