-- _request, _history, _activity, _pool (rows of _reached) → _relevance: the learned order's score.
-- recsql/stages/ordering/signals.py names the features. A new item goes by its reach, as does any
-- item under a model with no network.
_network AS (SELECT _n.hidden, _n.output FROM @model_info AS _n),

_relevance AS (
    SELECT
        _c.asker,
        _c.item_no,
        _c.item_id,
        _c.is_new,
        _c.has_history,
        _c.features,
        _m.shortlist_length,
        CASE
            WHEN _c.is_new OR NOT _m.has_network OR _m.by_rating THEN _c.reach
            ELSE exp(least(greatest(recsql._logit(_c.features, _n.hidden, _n.output), -60), 60))::FLOAT
        END AS relevance
    FROM (
        SELECT
            _c.asker,
            _c.item_no,
            _i.item_id,
            _c.is_new,
            _c.reach,
            _u.items > 0 AS has_history,
            list_concat(
                [
.if ordered
                    asinh(_c.people_slow * _u.per_slow), asinh(_c.people_fast * _u.per_fast), asinh(_c.people_last * _u.per_last),
                    asinh(_c.next_slow * _u.per_slow), asinh(_c.next_fast * _u.per_fast), asinh(_c.next_last * _u.per_last),
                    asinh(_c.before_slow * _u.per_slow), asinh(_c.before_fast * _u.per_fast), asinh(_c.before_last * _u.per_last),
                    asinh(_c.together_slow * _u.per_slow), asinh(_c.together_fast * _u.per_fast), asinh(_c.together_last * _u.per_last),
                    asinh(_c.alike_slow * _u.per_slow), asinh(_c.alike_fast * _u.per_fast), asinh(_c.alike_last * _u.per_last),
.else
                    asinh(_c.people_slow * _u.per_slow), 0, 0, 0, 0, 0, 0, 0, 0,
                    asinh(_c.together_slow * _u.per_slow), 0, 0, asinh(_c.alike_slow * _u.per_slow), 0, 0,
.end
                    asinh(_c.liked * _u.per_slow)
                ],
.if repeats
                CASE
                    WHEN _c.had AND _u.repeats THEN [1, ln(_c.times), sqrt(_c.times / _u.steps)] || _h.bought
                    ELSE list_resize([]::DOUBLE[], 9, 0)
                END,
.else
                list_resize([]::DOUBLE[], 9, 0),
.end
                [
.if kinds
                    coalesce(_h.looks, 0), coalesce(_h.last_look, 0), CASE WHEN _h.slow < 0 THEN 1 ELSE 0 END,
.else
                    0, 0, 0,
.end
                    ln(1 + _u.items), ln(1 + _u.steps), _u.absence, _u.repeat_share
                ],
                _i.traits,
                [1]
            ) AS features
        FROM _pool AS _c
        JOIN @model_items AS _i ON _c.item_no = _i.item_no
        JOIN _activity AS _u ON _c.asker = _u.asker
.if own
        LEFT JOIN _history AS _h ON _c.asker = _h.asker AND _c.item_no = _h.item_no
.end
    ) AS _c, _request AS _m, _network AS _n
),
