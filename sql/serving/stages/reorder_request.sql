_request AS (
    FROM recsql._request(model, '@file_stamp', n) AS _m
    WHERE CASE
        WHEN _m.has_network THEN true
        ELSE error('buy_again needs a newer fit: fit the model "' || _m.model || '" again')
    END
),
