"""The public functions that tie the layers together."""
