SELECT rating, NULL::DOUBLE AS predicted_rating, NULL AS basis, coalesce(popularity, 0) >= $alpha AS recommended
FROM rated LEFT JOIN popularity USING (item_id)
