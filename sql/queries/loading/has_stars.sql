SELECT EXISTS (FROM @rows WHERE rating <> 1 AND isfinite(rating));
