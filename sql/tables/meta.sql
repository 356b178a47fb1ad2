CREATE OR REPLACE TABLE recsql.meta AS
SELECT $version::INTEGER AS format_version, $stamp::VARCHAR AS file_stamp;
