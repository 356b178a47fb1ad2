"""The fit: from the loaded ratings to a stored model, in one transaction."""
