-- Those of $texts that are the id of a user, or of an item.
SELECT @column::VARCHAR FROM recsql.rating_rows WHERE @column::VARCHAR IN $texts
UNION
SELECT @column::VARCHAR FROM recsql.@loaded WHERE @column::VARCHAR IN $texts;
