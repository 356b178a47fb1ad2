-- Hands _job_request to one connection's UDF, with the ratings' fingerprint as the caller sees it.
WITH _job_outcome AS MATERIALIZED (
    SELECT @function(
        _r.name, _r.arguments::VARCHAR, _r.is_own_database, current_database(), (@fingerprint)
    ) AS outcome
    FROM _job_request AS _r
)

FROM _job_outcome
