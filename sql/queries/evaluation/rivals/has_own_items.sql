-- Whether a user's own history can be told from the best sellers.
SELECT EXISTS (FROM hits WHERE scope = 'repeat') OR EXISTS (FROM past WHERE kind = 0)
