-- Deal the users into that many clusters at random. One cluster holds everyone.
UPDATE recsql.model_users
SET cluster = hash(concat_ws(' ', $seed, user_no)) % $clusters
WHERE cluster IS NOT NULL;
