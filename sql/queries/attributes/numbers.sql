-- $1 names a relation with the columns id and number.
SELECT id::VARCHAR AS id, number::BIGINT AS number FROM query_table($1);
