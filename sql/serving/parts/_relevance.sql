-- The learned order's score for each row of `reached`: see recsql/stages/ordering/signals.py for the
-- features. A new item, or any under a model with no network, goes by its reach.
-- Columns: asker, item_no, item_id, is_new, boost, label, has_history, shortlist_length, features,
--   relevance.
CREATE OR REPLACE MACRO recsql._relevance(model, request, reached) AS TABLE
WITH
_relevance_items AS (FROM recsql._of('model_items', model)),

_relevance_features AS (
    SELECT
        _c.asker,
        _c.item_no,
        _i.item_id,
        _c.is_new,
        _c.boost,
        _c.label,
        _c.reach,
        _c.items > 0 AS has_history,
        list_concat(
            [
                asinh(_c.people_slow * _c.per_slow), asinh(_c.people_fast * _c.per_fast), asinh(_c.people_last * _c.per_last),
                asinh(_c.next_slow * _c.per_slow), asinh(_c.next_fast * _c.per_fast), asinh(_c.next_last * _c.per_last),
                asinh(_c.before_slow * _c.per_slow), asinh(_c.before_fast * _c.per_fast), asinh(_c.before_last * _c.per_last),
                asinh(_c.together_slow * _c.per_slow), asinh(_c.together_fast * _c.per_fast), asinh(_c.together_last * _c.per_last),
                asinh(_c.alike_slow * _c.per_slow), asinh(_c.alike_fast * _c.per_fast), asinh(_c.alike_last * _c.per_last),
                asinh(_c.liked * _c.per_slow)
            ],
            CASE
                WHEN _c.repeats AND _c.times > 0
                    THEN list_concat([1, ln(_c.times), sqrt(_c.times / _c.steps)], _c.bought)
                ELSE [0, 0, 0, 0, 0, 0, 0, 0, 0]
            END,
            coalesce(_c.seen, [0, 0, 0]),
            [ln(1 + _c.items), ln(1 + _c.steps), _c.absence, _c.repeat_share],
            _i.traits,
            [1]
        ) AS features
    FROM query_table(reached) AS _c
    JOIN _relevance_items AS _i ON _c.item_no = _i.item_no
)

SELECT
    _c.* EXCLUDE (reach),
    _m.shortlist_length,
    CASE
        WHEN _c.is_new OR _m.hidden IS NULL OR _m.by_rating THEN _c.reach
        ELSE exp(least(greatest(recsql._logit(_c.features, _m.hidden, _m.output), -60), 60))::FLOAT
    END AS relevance
FROM _relevance_features AS _c, query_table(request) AS _m;
