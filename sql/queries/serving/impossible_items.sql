SELECT word FROM unnest(?) AS words (word) WHERE TRY_CAST(word AS @item_id) IS NULL;
