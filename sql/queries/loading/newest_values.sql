-- arg_max passes over NULLs, so a blank in the new rows keeps the old value.
SELECT arg_max(COLUMNS(* EXCLUDE _recsql_batch), _recsql_batch)
FROM (@old UNION ALL BY NAME @new)
GROUP BY @key
