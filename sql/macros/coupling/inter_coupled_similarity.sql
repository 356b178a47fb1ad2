-- How alike two values x, y of an attribute are by the company they keep: the mean, over the other
-- attributes, of the sum over their values w of min(P(w | x), P(w | y)).
-- P counts the objects that have w's attribute, each shared equally between its values there.
-- A value is fully like itself; with no other attribute, it is like no other value.
-- attributes: the name of a table with id, attribute, value.
-- Columns: attribute, a, b, similarity, for every pair of values a <= b.
CREATE OR REPLACE MACRO recsql.inter_coupled_similarity(attributes) AS TABLE
WITH _held AS (
    SELECT _row.*, 1 / count(*) OVER (PARTITION BY _row.id, _row.attribute) AS share
    FROM (SELECT concat(attributes)) AS _late, recsql._held_values(attributes) AS _row
),

_contexts AS (
    SELECT
        _x.attribute,
        _x.value,
        _w.attribute AS other_attribute,
        _w.value AS other_value,
        sum(_w.share)
        / sum(sum(_w.share)) OVER (PARTITION BY _x.attribute, _x.value, _w.attribute) AS chance
    FROM _held AS _x
    JOIN _held AS _w ON _x.id = _w.id AND _x.attribute <> _w.attribute
    GROUP BY _x.attribute, _x.value, _w.attribute, _w.value
),

_overlaps AS (
    SELECT _x.attribute, _x.value AS a, _y.value AS b, sum(least(_x.chance, _y.chance)) AS overlap
    FROM _contexts AS _x
    JOIN _contexts AS _y
        ON
            _x.attribute = _y.attribute
            AND _x.other_attribute = _y.other_attribute
            AND _x.other_value = _y.other_value
            AND _x.value < _y.value
    GROUP BY _x.attribute, _x.value, _y.value
),

_values AS (
    SELECT _held.attribute, _held.value, count(DISTINCT _held.attribute) OVER () - 1 AS n_others
    FROM _held
    GROUP BY _held.attribute, _held.value
)

SELECT
    _x.attribute,
    _x.value AS a,
    _y.value AS b,
    CASE WHEN _x.value = _y.value THEN 1 ELSE coalesce(_overlaps.overlap / _x.n_others, 0) END
        AS similarity
FROM _values AS _x
JOIN _values AS _y ON _x.attribute = _y.attribute AND _x.value <= _y.value
LEFT JOIN _overlaps
    ON _x.attribute = _overlaps.attribute AND _x.value = _overlaps.a AND _y.value = _overlaps.b;

COMMENT ON MACRO TABLE recsql.inter_coupled_similarity IS
'Similarity of each two values of an attribute, by the other values they occur with. Example: WITH attributes (id, attribute, value) AS (VALUES (1, ''size'', ''S''), (2, ''size'', ''S''), (1, ''fit'', ''slim''), (2, ''fit'', ''wide'')) FROM recsql.inter_coupled_similarity(''attributes'')';
