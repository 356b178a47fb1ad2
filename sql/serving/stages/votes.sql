-- _profiles, _history, _pairs → _votes: the k-NN sums for each pair, over the neighbours that have a
-- rating for it. Item neighbours vote with the asker's current ratings, user neighbours with theirs
-- as the fit saw them.
_vote_items AS (FROM @model_item_neighbours),
_vote_users AS (FROM @model_user_neighbours),
_vote_ratings AS (FROM @model_ratings),

-- A history is looked up by one key made of the asker and the neighbour. With two keys, the planner
-- would pair each item with the asker's whole history first.
_vote_pairs AS MATERIALIZED (
    SELECT _p.asker, _p.item_no, _p.asker::BIGINT << 32 AS high_bits FROM _pairs AS _p
),

_vote_ballots AS (
    SELECT _p.asker, _p.item_no, _n.weight, _h.rating - _n.neighbour_bias AS rating
    FROM _vote_pairs AS _p
    JOIN _vote_items AS _n ON _p.item_no = _n.item_no
    JOIN _history AS _h
        ON (_p.high_bits | _n.neighbour_no) = ((_h.asker::BIGINT << 32) | _h.item_no)
    WHERE _h.rating IS NOT NULL
    UNION ALL
    SELECT _p.asker, _p.item_no, _n.weight, _r.rating - _n.neighbour_bias AS rating
    FROM _vote_pairs AS _p
    JOIN _profiles AS _u ON _p.asker = _u.asker
    JOIN _vote_users AS _n ON _u.user_no = _n.user_no
    JOIN _vote_ratings AS _r ON _n.neighbour_no = _r.user_no AND _p.item_no = _r.item_no
),

_votes AS (
    SELECT
        _b.asker,
        _b.item_no,
        count(*) AS voters,
        sum(_b.weight) AS weight,
        sum(_b.weight::DOUBLE * _b.rating) AS total
    FROM _vote_ballots AS _b
    GROUP BY _b.asker, _b.item_no
),
