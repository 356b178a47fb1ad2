    -- The body of _followed: each of _links from each item of _history, under each weighting.
    SELECT
        _h.asker,
        _l.linked_no AS item_no,
        _l.channel,
        _h.slow * _l.weight AS slow,
.if ordered
        _h.fast * _l.weight AS fast,
        _h.last * _l.weight AS last,
.end
        _h.liked * _l.liked_weight AS liked
    FROM _history AS _h
    JOIN _links AS _l ON _h.item_no = _l.item_no
