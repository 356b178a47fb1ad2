-- Changes whenever a row of the log does. It is a sum, in which two equal rows do not cancel.
SELECT concat(count(*), ':', sum(hash(*COLUMNS(*))))
FROM recsql.rating_rows;
