-- Which roles were loaded, and not from where.
SELECT role, 'snapshot' AS source, false AS in_place, '' AS stored_in, '' AS query, MAP {}::MAP(VARCHAR, VARCHAR) AS columns
FROM recsql.sources;
