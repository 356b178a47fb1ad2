-- A row with no date could be from any time, so neither side has it.
CREATE TABLE parts AS
SELECT *, CASE WHEN rated_at <= $cutoff THEN false WHEN rated_at <= $test_end THEN true END AS tested
FROM recsql.rating_rows;
