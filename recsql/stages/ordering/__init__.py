"""The order of a list's candidates."""
