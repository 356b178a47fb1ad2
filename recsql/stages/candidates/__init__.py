"""Candidates: the items that a history links to, what sells now, and the user's own."""
