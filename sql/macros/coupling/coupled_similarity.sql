-- How alike two objects are: the sum, over the attributes both have, of intra * inter for their
-- values. Where they hold sets of values S and T, that is summed over all pairs and divided by
-- sqrt(|S| |T|), with |S| the sum of inter over the pairs within S: 1 for a single value.
-- attributes: the name of a table with id, attribute, value.
-- Columns: a, b, similarity, for every pair of objects a < b.
CREATE OR REPLACE MACRO recsql.coupled_similarity(attributes) AS TABLE
WITH _held AS (
    SELECT _row.* FROM (SELECT concat(attributes)) AS _late, recsql._held_values(attributes) AS _row
),

_value_pairs AS (
    SELECT DISTINCT
        _intra.attribute,
        unnest([_intra.a, _intra.b]) AS x,
        unnest([_intra.b, _intra.a]) AS y,
        _intra.similarity AS intra,
        _inter.similarity AS inter
    FROM recsql.intra_coupled_similarity(attributes) AS _intra
    JOIN recsql.inter_coupled_similarity(attributes) AS _inter
        ON _intra.attribute = _inter.attribute AND _intra.a = _inter.a AND _intra.b = _inter.b
),

-- What an object's values add up to against each value of the same attribute.
_affinities AS (
    SELECT
        _held.id,
        _held.attribute,
        _pair.y AS value,
        sum(_pair.inter) AS inter,
        sum(_pair.intra * _pair.inter) AS coupled
    FROM _held
    JOIN _value_pairs AS _pair ON _held.attribute = _pair.attribute AND _held.value = _pair.x
    GROUP BY _held.id, _held.attribute, _pair.y
),

_weights AS (
    SELECT _own.id, _own.attribute, 1 / sqrt(sum(_own.inter)) AS weight
    FROM _affinities AS _own
    JOIN _held USING (id, attribute, value)
    GROUP BY _own.id, _own.attribute
),

_sums AS (
    SELECT _a.id AS a, _b.id AS b, sum(_a.weight * _a.coupled * _b.weight) AS similarity
    FROM (FROM _affinities JOIN _weights USING (id, attribute)) AS _a
    JOIN (FROM _held JOIN _weights USING (id, attribute)) AS _b
        ON _a.attribute = _b.attribute AND _a.value = _b.value AND _a.id < _b.id
    GROUP BY _a.id, _b.id
),

_objects AS (
    SELECT DISTINCT _held.id FROM _held
)

SELECT _a.id AS a, _b.id AS b, coalesce(_sums.similarity, 0) AS similarity
FROM _objects AS _a
JOIN _objects AS _b ON _a.id < _b.id
LEFT JOIN _sums ON _a.id = _sums.a AND _b.id = _sums.b;

COMMENT ON MACRO TABLE recsql.coupled_similarity IS
'Similarity of each two objects by their attributes, from a table of id, attribute, value. Example: WITH attributes (id, attribute, value) AS (VALUES (1, ''size'', ''S''), (2, ''size'', ''S''), (1, ''fit'', ''slim''), (2, ''fit'', ''wide'')) FROM recsql.coupled_similarity(''attributes'')';
