-- The user id $id as its column prints it, or NULL if the cast would make another number of it.
SELECT if(TRY_CAST(stored AS DOUBLE) IS NOT DISTINCT FROM TRY_CAST($id AS DOUBLE), stored, NULL)
FROM (SELECT recsql._user_key($id)::VARCHAR AS stored);
