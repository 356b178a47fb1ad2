-- The rows of an attribute table that count: complete ones, once each.
CREATE OR REPLACE MACRO recsql._held_values(attributes) AS TABLE
SELECT DISTINCT _given.id, _given.attribute, _given.value
FROM query_table(attributes) AS _given
WHERE _given.id IS NOT NULL AND _given.attribute IS NOT NULL AND _given.value IS NOT NULL;
