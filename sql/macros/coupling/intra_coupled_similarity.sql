-- How alike two values of an attribute are by how common they are: mn / (m + n + mn), for
-- values held by m and n objects.
-- attributes: the name of a table with id, attribute, value.
-- Columns: attribute, a, b, similarity, for every pair of values a <= b.
CREATE OR REPLACE MACRO recsql.intra_coupled_similarity(attributes) AS TABLE
WITH _counts AS (
    SELECT _held.attribute, _held.value, count(*)::DOUBLE AS holders
    FROM (SELECT concat(attributes)) AS _late, recsql._held_values(attributes) AS _held
    GROUP BY ALL
)

SELECT
    _x.attribute,
    _x.value AS a,
    _y.value AS b,
    _x.holders * _y.holders / (_x.holders + _y.holders + _x.holders * _y.holders) AS similarity
FROM _counts AS _x
JOIN _counts AS _y ON _x.attribute = _y.attribute AND _x.value <= _y.value;

COMMENT ON MACRO TABLE recsql.intra_coupled_similarity IS
'Similarity of each two values of an attribute, by how common they are. Example: WITH attributes (id, attribute, value) AS (VALUES (1, ''size'', ''S''), (2, ''size'', ''S''), (1, ''fit'', ''slim''), (2, ''fit'', ''wide'')) FROM recsql.intra_coupled_similarity(''attributes'')';
