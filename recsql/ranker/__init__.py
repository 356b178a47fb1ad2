"""The ranker: how likely a user is to pick an item, from the items they have rated."""
