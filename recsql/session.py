"""`recsql.connect`."""
