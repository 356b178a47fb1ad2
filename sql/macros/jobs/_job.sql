-- Run a job in Python, and give one row with its result as JSON.
--   job  a table of one row with name and arguments (JSON)
-- Only recsql.connect() sets the variable: it holds sql/queries/api/call.sql.
CREATE OR REPLACE MACRO recsql._job(job, stamp) AS TABLE
WITH _job_request AS (
    SELECT _j.name, _j.arguments, _file.file_stamp = stamp AND
.read sql/serving/parts/names_this_database.sql
        AS is_own_database
    FROM query_table(job) AS _j, recsql.meta AS _file
)

SELECT coalesce(_o.outcome.result, error(_o.outcome.problem)) AS result
FROM query(coalesce(
    getvariable('recsql_job_call'),
    'SELECT {result: NULL::VARCHAR, problem: ''fitting and evaluating need Python: '
    || 'open the database with recsql.connect(), or run `recsql fit` or `recsql evaluate`''} AS outcome'
)) AS _o;
