-- A copy of a file has the same stamp, so a call such as copy.recsql.recommend() is told by its text.
suffix(lower(current_database()), regexp_extract(lower(current_query()), '(\w+)"?\.recsql\.\w+\(', 1))
