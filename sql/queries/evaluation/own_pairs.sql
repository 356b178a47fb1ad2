-- The own items of the users who repeat one.
SELECT DISTINCT user_id, item_id
FROM earlier SEMI JOIN (FROM hits WHERE scope = 'repeat') USING (user_id)
WHERE kind <> 0
